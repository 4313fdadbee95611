package lua

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/resp"
)

const chunkName = "user_script"

type script struct {
	body, sha string
	flags     scriptFlags
	code      *glua.FunctionProto
	used      uint64
}

func newScript(body []byte) (*script, command.Error) {
	flags, refusal := parseShebang(body)
	if refusal != "" {
		return nil, refusal
	}
	source := string(body)
	if flags.has(shebang) {
		source = source[strings.IndexByte(source, '\n'):] // the line end stays, for the line numbers
	}
	code, err := compile(source, chunkName)
	if err != nil {
		return nil, command.Errorf("ERR Error compiling script (new function): %v", err)
	}
	return &script{body: string(body), sha: sha1Hex(string(body)), flags: flags, code: code}, ""
}

func sha1Hex(text string) string {
	sum := sha1.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}

func compile(source, name string) (code *glua.FunctionProto, err error) {
	if len(source) > MaxScript {
		return nil, fmt.Errorf("%s: a script may have at most %d bytes", name, MaxScript)
	}
	defer func() { // the rewriter refuses by panic, and the compiler has been seen to
		if r := recover(); r != nil {
			code, err = nil, fmt.Errorf("%s: %v", name, r)
		}
	}()
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		if syntax.Pos.Line == parse.EOF {
			syntax.Pos.Line, syntax.Token = 1+strings.Count(source, "\n"), "<eof>"
		}
		return nil, fmt.Errorf("%s:%d: %s near '%s'", name, syntax.Pos.Line, syntax.Message, syntax.Token)
	} else if err != nil {
		return nil, err
	}
	if code, err = glua.Compile(rewrite(chunk), name); err == nil {
		dropArgTables(code)
	}
	return code, err
}

// dropArgTables turns off Lua 5.0's table arg, which would cost each call of a script kilobytes.
func dropArgTables(code *glua.FunctionProto) {
	code.IsVarArg &^= glua.VarArgNeedsArg
	for _, inner := range code.FunctionPrototypes {
		dropArgTables(inner)
	}
}

// scriptFlags are what a script's first line declares.
type scriptFlags uint8

const (
	noWrites scriptFlags = 1 << iota
	allowOOM
	allowStale
	noCluster
	allowCrossSlot
	// shebang says that there is such a line. A script without one is held to older, looser rules.
	shebang
)

var scriptFlagNames = []string{"no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"}

func (f scriptFlags) has(flags scriptFlags) bool { return f&flags != 0 }

func parseShebang(body []byte) (scriptFlags, command.Error) {
	if !bytes.HasPrefix(body, []byte("#!")) {
		return 0, ""
	}
	line, _, ended := bytes.Cut(body, []byte("\n"))
	words, ok := resp.SplitArgs(string(line))
	switch {
	case !ended:
		return 0, "ERR Invalid script shebang"
	case !ok:
		return 0, "ERR Invalid engine in script shebang"
	case words[0] != "#!lua":
		return 0, command.Errorf("ERR Unexpected engine in script shebang: %s", words[0])
	}
	flags := shebang
	for _, word := range words[1:] {
		names, ok := strings.CutPrefix(word, "flags=")
		if !ok {
			return 0, command.Errorf("ERR Unknown lua shebang option: %s", word)
		}
		for name := range strings.SplitSeq(names, ",") {
			if i := slices.Index(scriptFlagNames, name); i >= 0 {
				flags |= 1 << i
			} else if names != "" {
				return 0, command.Errorf("ERR Unexpected flag in script shebang: %s", name)
			}
		}
	}
	return flags, ""
}

func (f scriptFlags) applyTo(flags command.Flag) command.Flag {
	if !f.has(shebang) {
		return flags
	}
	flags &^= command.Stale | command.MayReplicate
	if !f.has(noWrites | allowOOM) {
		flags |= command.DenyOOM
	}
	if !f.has(noWrites) {
		flags |= command.Write
	}
	if f.has(allowStale) {
		flags |= command.Stale
	}
	return flags
}
