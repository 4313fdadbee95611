package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/node/persist"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

// persistenceState is the node's snapshot and append-only file.
type persistenceState struct {
	// files is nil until the data is loaded.
	files *persist.Files
}

var persistenceCommands = []*command.Command{
	{Name: "save", Arity: 1, Flags: administrative | command.NoMulti,
		Summary: "Writes a snapshot to disk, and serves nobody meanwhile.", Run: serve((*client).save)},
	{Name: "bgsave", Arity: -1, Flags: administrative, Syntax: "[SCHEDULE]",
		Summary: "Writes a snapshot to disk in the background.", Run: serve((*client).backgroundSave)},
	{Name: "bgrewriteaof", Arity: 1, Flags: administrative,
		Summary: "Replaces the append-only file with a shorter one, in the background.", Run: serve((*client).backgroundRewrite)},
	{Name: "lastsave", Arity: 1, Flags: anyTime | command.Fast, Summary: "Returns the Unix time of the last snapshot.",
		Run: serve(func(c *client, call *command.Call) { call.Reply.Int(c.n.files.LastSave().Unix()) })},
}

var persistenceDebugCommands = []*command.Command{
	{Name: "debug|reload", Arity: 2, Flags: adminFlags, Summary: "Saves a snapshot and loads it again.", Run: serve((*client).reload)},
}

func (c *client) save(call *command.Call) {
	if files := c.n.files; call.Require(!files.Saving(), persist.ErrSaving) {
		call.Require(files.Save(persistNode{c.n}.Position()) == nil, "ERR")
	}
	acknowledge(call)
}

func (c *client) backgroundSave(call *command.Call) {
	schedule := len(call.Args) == 2 && call.Is(1, "schedule")
	if call.Require(schedule || len(call.Args) == 1, command.ErrSyntax) {
		status, err := c.n.files.BackgroundSave(schedule || !c.mayPark())
		c.answerJob(call, status, err, "Background saving scheduled")
	}
}

func (c *client) backgroundRewrite(call *command.Call) {
	status, err := c.n.files.BackgroundRewrite()
	c.answerJob(call, status, err, "Background append only file rewriting scheduled")
}

func (c *client) answerJob(call *command.Call, status string, err command.Error, inTransaction string) {
	if !c.mayPark() {
		status = inTransaction
	}
	if call.Require(err == "", err) {
		call.Reply.Status(status)
	}
}

func (c *client) reload(call *command.Call) {
	n, db := c.n, store.New(c.n.db.Env)
	if call.Require(n.files.Save(trace.Position{}) == nil, "ERR") {
		_, err := n.files.ReadSnapshot(db)
		if call.Require(err == nil, "ERR Error trying to load the RDB dump, check server logs.") {
			n.replaceData(db)
		}
	}
	acknowledge(call)
}

// startPersistence loads the data. It runs last, when the node's role is known.
func (n *Node) startPersistence() error {
	files := persist.New(persistNode{n}, n.host, n.cfg, n.log)
	from, at, err := files.Load(replClient{n.newLoader()})
	if n.files = files; err == nil && from != trace.NothingSaved {
		n.repl.Loaded(at)
		n.adoptLoadedKeys()
	}
	return err
}

func (n *Node) tickPersistence() { n.files.Tick() }

// settlePersistence ends a step, before anything is sent to replicas or clients. It returns when it
// next wants to run, the regular tick aside.
func (n *Node) settlePersistence() clock.Time {
	if n.exited {
		return clock.Never
	}
	n.repl.Resume()
	return n.files.Settle()
}

// configurePersistence runs after each CONFIG SET.
func (n *Node) configurePersistence() { n.files.Configure() }

// stopPersistence saves what SHUTDOWN must save. An error keeps the node running, unless it is forced.
func (n *Node) stopPersistence(flags config.ShutdownFlags) error { return n.files.Stop(flags) }

// flushedAll runs after FLUSHALL, but not for one that is read back from the append-only file.
func (n *Node) flushedAll() {
	if n.files != nil {
		n.files.Flushed()
	}
}

// loading reports whether clients get -LOADING.
func (n *Node) loading() bool { return n.repl.Loading() }

// diskError is the MISCONF that writes and PING get while saving fails, if it does.
func (n *Node) diskError() command.Error { return n.files.Refusal() }

// feedsAOF reports whether writes, those from a master included, go into the append-only file.
func (n *Node) feedsAOF() bool { return n.files != nil && n.files.Appends() }

// feedAOF takes one command, or one MULTI ... EXEC, in RESP. The bytes are valid only during the call.
func (n *Node) feedAOF(commands []byte) { n.files.Append(commands) }

func (n *Node) infoPersistence(r *report) {
	r.line("loading:%d", bit(n.loading()))
	r.line("async_loading:0")
	n.files.Info(r.line)
}

// persistNode is the node as package persist sees it.
type persistNode struct{ n *Node }

func (p persistNode) Now() clock.Time     { return p.n.now }
func (p persistNode) Store() *store.Store { return p.n.db }
func (p persistNode) Dirty() int64        { return p.n.dirty }

func (p persistNode) Position() trace.Position {
	if !p.n.repl.Shared() {
		return trace.Position{Offset: p.n.position().Offset}
	}
	return p.n.position()
}

func (p persistNode) Abort() {
	for c := range p.n.clients.All() {
		c.close()
	}
	p.n.exited = true
	p.n.host.Exit(1)
}
