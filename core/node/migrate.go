package node

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	netclient "github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/rdb"
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/slot"
	"github.com/slotlab/slotlab/core/store"
	"github.com/slotlab/slotlab/core/trace"
)

const (
	// MIGRATE keeps up to maxMigrateSockets connections, each until it has been idle for migrateSocketIdle.
	maxMigrateSockets = 64
	migrateSocketIdle = 10 * time.Second
	// What it costs a virtual node to move a value: about what Redis takes, a second for a million members.
	costPerMember = time.Microsecond
	costPerByte   = 2 * time.Nanosecond
	// tracedKeys is how many of the keys that moved an event names.
	tracedKeys = 16
)

// migrateState is the connections that MIGRATE keeps, the one unused for longest first.
type migrateState struct{ migrateTargets []*migrateTarget }

type migrateTarget struct {
	addr string
	conn *netclient.Conn
	// db is the database that was last selected, or "".
	db   string
	used clock.Time
}

// migrateCommands holds MIGRATE, whose handler runs with the node frozen: see freezes. That is what
// keeps a write from landing between a key's copy and its deletion.
var migrateCommands = []*command.Command{{
	Name: "migrate", Arity: -6, Flags: command.Write,
	Keys:    command.Keys{First: 3, Last: 3, Step: 1, Find: migrateKeys},
	Syntax:  `host port <key|""> destination-db timeout [COPY] [REPLACE] [AUTH password|AUTH2 username password] [KEYS key [key ...]]`,
	Summary: "Moves keys to another node. This one does nothing else until that has them.",
	Run:     serve((*client).migrate),
}}

func migrateKeys(positions []int, args [][]byte) []int {
	for i := 6; i < len(args); i++ {
		switch {
		case command.Equal(args[i], "auth"):
			i++
		case command.Equal(args[i], "auth2"):
			i += 2
		case command.Equal(args[i], "keys"):
			for key := i + 1; key < len(args) && len(args[3]) == 0; key++ {
				positions = append(positions, key)
			}
			return positions
		}
	}
	return append(positions, 3)
}

// migration is one MIGRATE.
type migration struct {
	addr, db      string
	timeout       time.Duration
	copy, replace bool
	auth, keys    [][]byte

	// restores holds a RESTORE for each of keys, and cost what it took to make them.
	restores []byte
	cost     time.Duration
	// accepted are the keys that the target has confirmed, and refusal its first error.
	accepted [][]byte
	refusal  string
	answered bool
}

func readMigration(call *command.Call) *migration {
	port, _ := strconv.Atoi(string(call.Args[2])) // as in Redis, a bad port is one where nothing listens
	m := &migration{addr: netclient.Address{Host: string(call.Args[1]), Port: port}.Dialable(), db: string(call.Args[4]), keys: call.Args[3:4]}
	for i := 6; i < len(call.Args) && !call.Failed(); i++ {
		switch {
		case call.Switch(i, "copy replace", &m.copy, &m.replace):
		case call.Option(i, "auth", 1):
			m.auth, i = call.Args[i+1:i+2], i+1
		case call.Option(i, "auth2", 2):
			m.auth, i = call.Args[i+1:i+3], i+2
		case call.Is(i, "keys"):
			call.Require(len(call.Args[3]) == 0, "ERR When using MIGRATE KEYS option, the key argument must be set to the empty string")
			m.keys, i = call.Args[i+1:], len(call.Args)
		default:
			call.Fail(command.ErrSyntax)
		}
	}
	m.timeout = time.Second
	if ms := call.Int(5); ms > 0 {
		m.timeout = time.Duration(min(ms, 1<<40)) * time.Millisecond
	}
	call.Int(4)
	return m
}

func (c *client) migrate(call *command.Call) {
	n, m := c.n, readMigration(call)
	if call.Failed() {
		return
	}
	if m.dump(call.Store, n.cfg.ClusterEnabled); len(m.keys) == 0 {
		call.Reply.Status("NOKEY")
		return
	}
	// Nobody can tell beforehand that a script will call MIGRATE, so the node has not frozen for it.
	if !call.Require(n.env != nil, command.Lacks("MIGRATE from scripts")) {
		return
	}
	began, cause := n.now, n.trace.Cause()
	err := n.deliverKeys(m)
	n.Begin(n.env.Now())
	n.host.Spend(m.cost)
	n.trace.Follow(cause)
	if len(m.accepted) > 0 && !m.copy {
		n.traceMigration(m, n.now.Sub(began)+m.cost)
		deleteMigrated(call, m.accepted)
	}
	if call.Require(m.refusal == "", command.Error("ERR Target instance replied with error: "+m.refusal)) && call.Require(err == "", err) {
		call.Reply.OK()
	}
}

// dump keeps the keys that exist, and makes their RESTOREs.
func (m *migration) dump(db *store.Store, clustered bool) {
	restore := [][]byte{[]byte("RESTORE"), nil, nil, nil, []byte("REPLACE")}[:4+bit(m.replace)]
	if clustered {
		restore[0] = []byte("RESTORE-ASKING")
	}
	m.keys = slices.DeleteFunc(slices.Clone(m.keys), func(key []byte) bool {
		e := db.Read(key)
		if e == nil {
			return true
		}
		var ttl int64
		if e.Expires() != 0 {
			ttl = max(1, e.Expires()-db.Env.Now.Milli())
		}
		restore[1], restore[2], restore[3] = key, command.Digits(ttl), rdb.Dump(e.Value())
		m.restores = resp.AppendCommand(m.restores, restore...)
		if m.cost += costPerByte * time.Duration(len(restore[3])); e.Collection() != nil {
			m.cost += costPerMember * time.Duration(e.Collection().Len())
		}
		return false
	})
}

const (
	errMigrateConnect command.Error = "IOERR error or timeout connecting to the client"
	errMigrateWrite   command.Error = "IOERR error or timeout writing to target instance"
	errMigrateRead    command.Error = "IOERR error or timeout reading to target instance"
)

// deliverKeys tries again if a kept connection turns out to be dead before the target has said anything.
func (n *Node) deliverKeys(m *migration) command.Error {
	if target := n.takeTarget(m.addr); target != nil {
		if failure, err := n.exchange(target, m); err == nil || m.answered || errors.Is(err, netclient.ErrTimeout) {
			return failure
		}
	}
	conn, err := netclient.Dial(n.env, m.addr, m.timeout)
	if errors.Is(err, netclient.ErrRefused) {
		return errMigrateWrite // Redis learns of a refusal only when it writes
	} else if err != nil {
		return errMigrateConnect
	}
	failure, _ := n.exchange(&migrateTarget{addr: m.addr, conn: conn}, m)
	return failure
}

// exchange sends the keys and reads the replies. It keeps the connection unless that failed.
func (n *Node) exchange(target *migrateTarget, m *migration) (failure command.Error, err error) {
	target.conn.SetTimeout(m.timeout)
	preamble := m.sendPreamble(target)
	target.conn.SendRaw(m.restores)
	if failure, err = errMigrateWrite, target.conn.Flush(); err == nil {
		failure, err = errMigrateRead, m.readReplies(target.conn, preamble)
	}
	if err != nil {
		target.conn.Close()
		return failure, err
	}
	if target.db, target.used = m.db, n.env.Now(); m.refusal != "" {
		target.db = ""
	}
	n.migrateTargets = append(n.migrateTargets, target)
	n.tickMigrate()
	return "", nil
}

// sendPreamble returns the number of commands that go ahead of the keys.
func (m *migration) sendPreamble(target *migrateTarget) (count int) {
	if m.auth != nil {
		target.conn.Send(append([]string{"AUTH"}, words(m.auth)...)...)
		count++
	}
	if target.db != m.db {
		target.conn.Send("SELECT", m.db)
		count++
	}
	return count
}

// readReplies accepts no key after a failed AUTH or SELECT, since it may have landed somewhere else.
func (m *migration) readReplies(conn *netclient.Conn, preamble int) error {
	prepared := true
	for i := -preamble; i < len(m.keys); i++ {
		reply, err := conn.Receive()
		if err != nil {
			return err
		}
		ok := reply.Kind == resp.Status
		if m.answered = true; !ok && m.refusal == "" {
			m.refusal = cmp.Or(reply.Text, "an unexpected reply")
		}
		if i < 0 {
			prepared = prepared && ok
		} else if prepared && ok {
			m.accepted = append(m.accepted, m.keys[i])
		}
	}
	return nil
}

// deleteMigrated replicates as DEL: a replica must not send the keys again.
func deleteMigrated(call *command.Call, keys [][]byte) {
	for _, key := range keys {
		if call.Store.Delete(key) {
			call.Changed(key, 1, store.GenericEvent, "del")
		}
	}
	call.ReplicateAs("DEL", keys...)
}

func (n *Node) traceMigration(m *migration, frozen time.Duration) {
	if !n.trace.On() {
		return
	}
	e, slots := trace.Event{Kind: trace.KeysMigrated, Peer: m.addr, Count: len(m.accepted), Duration: frozen, Position: n.position()}, slot.Set{}
	for i, key := range m.accepted {
		if slots.Add(slot.Of(key)); i < tracedKeys {
			e.Names = append(e.Names, command.Excerpt(key, previewBytes))
		}
	}
	e.Slots = slots.Ranges()
	n.trace.Emit(e)
}

func (n *Node) takeTarget(addr string) *migrateTarget {
	i := slices.IndexFunc(n.migrateTargets, func(t *migrateTarget) bool { return t.addr == addr })
	if i < 0 {
		return nil
	}
	target := n.migrateTargets[i]
	n.migrateTargets = slices.Delete(n.migrateTargets, i, i+1)
	return target
}

// tickMigrate closes the connections that are idle or too many.
func (n *Node) tickMigrate() {
	for len(n.migrateTargets) > maxMigrateSockets || len(n.migrateTargets) > 0 && n.now.Sub(n.migrateTargets[0].used) > migrateSocketIdle {
		n.takeTarget(n.migrateTargets[0].addr).conn.Close()
	}
}

// migrateSockets is INFO's migrate_cached_sockets.
func (n *Node) migrateSockets() int { return len(n.migrateTargets) }
