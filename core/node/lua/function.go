package lua

import (
	"math"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/rdb"
)

// The library of functions is always empty. `redis-cli --cluster add-node` still copies it to a new node.

func functionFlush(c *command.Call) {
	if c.AtMost(3); c.Require(hasFlushMode(c), "ERR FUNCTION FLUSH only supports SYNC|ASYNC option") {
		c.Dirty++ // a replica on Redis may have functions
		c.Reply.OK()
	}
}

func functionList(c *command.Call) {
	withCode, named := false, false
	for i := 2; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "withcode") && !withCode:
			withCode = true
		case c.Is(i, "libraryname") && !named:
			i++
			named = c.Require(i < len(c.Args), "ERR library name argument was not given")
		default:
			c.Failf("ERR Unknown argument %s", command.Excerpt(c.Args[i], math.MaxInt))
		}
	}
	if !c.Failed() {
		c.Reply.Array(0)
	}
}

func functionRestore(c *command.Call) {
	c.AtMost(4)
	c.Require(len(c.Args) == 3 || c.Is(3, "flush") || c.Is(3, "append") || c.Is(3, "replace"),
		"ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.")
	libraries, err := rdb.Unseal(c.Args[2])
	if err != nil {
		c.Failf("ERR %v", err)
	}
	if c.Require(len(libraries) == 0, command.Lacks("functions")) {
		c.Reply.OK()
	}
}

func functionStats(c *command.Call) {
	w := c.Reply
	w.Map(2)
	w.String("running_script")
	w.Null()
	w.String("engines")
	w.Map(1)
	w.String("LUA")
	w.Map(2)
	for _, name := range []string{"libraries_count", "functions_count"} {
		w.String(name)
		w.Int(0)
	}
}
