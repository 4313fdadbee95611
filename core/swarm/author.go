package swarm

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/rng"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/core/view"
)

const (
	// appPrefix is in the keys that are written once and read back.
	appPrefix = "app"
	// movingTag hashes to slot 0, which is the first that a reshard takes from its owner.
	movingTag = "06S"
)

// author makes up a story while it is played, so that it can aim at what is happening.
type author struct {
	*trial
	rand    *rand.Rand
	timeout time.Duration
	// calm stories have no faults, and one job at a time.
	calm   bool
	joined int
	// target is the node that an ambush has caught in the act.
	target string
}

// A move types a line or two, or nothing if the cluster gives it no occasion.
type move func(*author)

var (
	chores = []move{(*author).reshard, (*author).failover, (*author).join, (*author).retire, (*author).mutate}
	faults = []move{
		(*author).crash, (*author).restart, (*author).wipe, (*author).shutDown, (*author).losePower, (*author).pause,
		(*author).partition, (*author).cut, (*author).slow, (*author).force, (*author).race, (*author).dropLink,
	}
	// ambushes are the moments at which a fault hurts most.
	ambushes = []trace.Kind{
		trace.VoteGranted, trace.ElectionStarted, trace.Promoted, trace.MarkedFailed, trace.BecameReplica,
		trace.SyncStarted, trace.Synced, trace.SlotMigrating, trace.KeysMigrated, trace.EpochRaised,
	}
)

func newAuthor(t *trial, seed uint64) *author {
	a := &author{trial: t, rand: rng.Stream(seed, "swarm")}
	a.timeout, a.calm = pick(a, 500*time.Millisecond, time.Second), a.chance(15)
	return a
}

func pick[T any](a *author, from ...T) T { return from[a.rand.IntN(len(from))] }

func (a *author) chance(percent int) bool { return a.rand.IntN(100) < percent }

func (a *author) maybe(percent int, text string) string {
	if a.chance(percent) {
		return text
	}
	return ""
}

func (a *author) write() {
	a.form()
	a.load()
	moves := a.repertoire()
	for range 3 + a.rand.IntN(10) {
		pick(a, moves...)(a)
		if a.target = ""; a.calm {
			a.await(manager, patience)
			_ = a.settle() // the end of the trial judges that
		} else {
			a.linger()
		}
	}
}

// repertoire leaves out some moves altogether: a story with few kinds of them goes deeper.
func (a *author) repertoire() []move {
	if a.calm {
		return chores
	}
	moves := slices.DeleteFunc(slices.Concat(chores, chores[:2], faults), func(move) bool { return a.chance(55) })
	return append(moves, (*author).mend, (*author).mend, pick(a, faults...))
}

func (a *author) linger() {
	if a.chance(40) {
		a.ambush = pick(a, ambushes...)
		if !a.Reading(manager) && a.chance(50) {
			a.ambush = pick(a, trace.SlotMigrating, trace.KeysMigrated)
		}
		a.wait(3 * a.timeout)
	} else {
		a.wait(time.Duration(a.rand.Int64N(int64(pick(a, time.Millisecond, a.timeout/5, a.timeout, 4*a.timeout)))))
	}
	if a.sprung != nil {
		a.target = a.sprung.Actor
	}
	a.ambush, a.sprung = "", nil
}

func (a *author) form() {
	settings := pick(a, "", "", " --set appendonly=yes", " --set appendonly=yes --set appendfsync=always", " --set 'save=1 1'") +
		a.maybe(90, " --set repl-diskless-sync-delay=0") + a.maybe(20, " --set cluster-require-full-coverage=no") +
		a.maybe(20, " --set cluster-allow-replica-migration=no") + a.maybe(20, " --set cluster-replica-validity-factor=0")
	a.do("lab up --masters %d --replicas %d --node-timeout %d%s%s",
		pick(a, 3, 3, 3, 3, 4, 5), pick(a, 0, 1, 1, 1, 1, 2), a.timeout.Milliseconds(), a.maybe(30, " --hosts 3"), settings)
}

func (a *author) load() {
	for _, keys := range []string{"", " --tag " + movingTag} {
		a.do("lab app start --spread unique --writes 90 --rate %d --timeout 300ms%s%s",
			pick(a, 3, 8, 15), keys, pick(a, "", "", " --client follow", " --wait 1"))
	}
}

// nodes returns those that are as wanted, in a random order but for the target of an ambush.
func (a *author) nodes(wanted func(view.Node) bool) []view.Node {
	nodes := slices.DeleteFunc(a.View().Nodes, func(n view.Node) bool { return !wanted(n) })
	a.rand.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	if i := slices.IndexFunc(nodes, func(n view.Node) bool { return n.Name == a.target }); i > 0 {
		nodes[0], nodes[i] = nodes[i], nodes[0]
	}
	return nodes
}

func anyNode(view.Node) bool    { return true }
func isUp(n view.Node) bool     { return n.Process != view.Down }
func isMember(n view.Node) bool { return n.Process == view.Running && n.Known > 1 }
func isOwner(n view.Node) bool  { return isMember(n) && len(n.Slots) > 0 }
func isSpare(n view.Node) bool  { return isMember(n) && len(n.Slots) == 0 }

func isReplica(n view.Node) bool { return isMember(n) && n.Master != "" }
func isMaster(n view.Node) bool  { return isMember(n) && n.Master == "" }

// hit types a line about one node, if there is one as wanted.
func (a *author) hit(wanted func(view.Node) bool, format string) {
	if nodes := a.nodes(wanted); len(nodes) > 0 {
		a.do(format, nodes[0].Name)
	}
}

// tell sends a command in the background, since a node need not answer.
func (a *author) tell(wanted func(view.Node) bool, command string) {
	a.hit(wanted, "redis-cli -c -u redis://%s "+command+" &")
}

func (a *author) crash()   { a.hit(pick(a, isUp, isOwner), "lab crash %s") }
func (a *author) restart() { a.hit(isUp, "lab restart %s") }
func (a *author) wipe()    { a.hit(anyNode, "lab restart %s --wipe") }
func (a *author) pause()   { a.hit(isMember, "lab pause %s") }

func (a *author) shutDown() { a.tell(isMember, "SHUTDOWN"+pick(a, "", " SAVE", " NOSAVE NOW")) }
func (a *author) dropLink() { a.tell(isMember, "CLIENT KILL TYPE "+pick(a, "master", "replica")) }
func (a *author) force()    { a.tell(isReplica, "CLUSTER FAILOVER "+pick(a, "FORCE", "TAKEOVER")) }

func (a *author) failover() {
	a.burst("--rate 10000", 3*time.Millisecond)
	a.tell(isReplica, "CLUSTER FAILOVER")
}

// burst may write fast for a moment, since the steady load seldom lands within a hand-over. It is one
// line, so that no shrunk story leaves it running.
func (a *author) burst(options string, d time.Duration) {
	if apps := len(a.View().Apps); a.chance(40) && apps < 5 && a.Reading(bursts) {
		a.enter(bursts, "lab app start app%d --spread unique --writes 100 --timeout 300ms %s; sleep %v; lab app stop app%[1]d",
			apps+1, options, d.Seconds())
		a.wait(time.Millisecond)
	}
}

// race has two replicas ask for votes in the same epoch.
func (a *author) race() {
	if nodes := a.nodes(isReplica); len(nodes) > 1 {
		a.do("for node in %s %s; do redis-cli -u redis://$node CLUSTER FAILOVER & done", nodes[0].Name, nodes[1].Name)
	}
}

// mutate changes data in the ways that are hardest to replicate, and has it saved.
func (a *author) mutate() {
	key := fmt.Sprintf("{%s}:%d", pick(a, movingTag, "a", "b"), a.rand.IntN(3))
	for range 3 {
		a.tell(isMember, strings.ReplaceAll(pick(a,
			"SADD KEY:set a b c d e f", "SPOP KEY:set 2", "INCRBYFLOAT KEY:n 0.1", "SET KEY:n 1 PX 700", "PEXPIRE KEY:set 1500",
			"RPUSH KEY:list a b", "BLPOP KEY:list 1", "BGSAVE", "BGREWRITEAOF",
			`EVAL "return redis.call('ZADD', KEYS[1], math.random(), redis.call('TIME')[2])" 1 KEY:zset`,
		), "KEY:", key+":"))
	}
}

func (a *author) losePower() { a.do("lab lose %s", host(a.nodes(anyNode)[0])) }

func host(n view.Node) string {
	ip, _, _ := strings.Cut(n.Name, ":")
	return ip
}

func (a *author) partition() {
	nodes, members := a.nodes(anyNode), pick(a, "", "app1", "app2", "app1 app2")
	for _, n := range nodes[:1+a.rand.IntN(len(nodes)/2)] {
		members += " " + n.Name
	}
	a.do("lab partition %s", strings.TrimSpace(members))
}

func (a *author) cut() {
	nodes := a.nodes(anyNode)
	a.do("lab cut %s %s%s", nodes[0].Name, nodes[1].Name, a.maybe(50, " --both"))
}

func (a *author) slow() {
	a.hit(anyNode, "lab slow %s "+pick(a, "5ms", "100ms", "400ms", "2s")+a.maybe(50, " --replication"))
}

// mend undoes one kind of fault.
func (a *author) mend() {
	pick(a,
		func() { a.do("lab heal") },
		func() { a.hit(func(n view.Node) bool { return n.Process == view.Down }, "lab start %s") },
		func() { a.hit(func(n view.Node) bool { return n.Process == view.Paused }, "lab resume %s") },
	)()
}

// manage starts the cluster manager, unless it is still at work.
func (a *author) manage(format string, args ...any) {
	if a.Reading(manager) {
		a.enter(manager, "redis-cli --cluster "+format, args...)
	}
}

func (a *author) reshard() {
	from := a.View().Owner(0)
	to := a.nodes(func(n view.Node) bool { return isMaster(n) && !n.Claims(0) })
	if from != nil && len(to) > 0 {
		a.burst("--rate 3000 --tag "+movingTag, 8*time.Millisecond)
		a.manage("reshard %s --cluster-from %s --cluster-to %s --cluster-slots %d --cluster-pipeline %d --cluster-yes",
			to[0].Name, from.ID, to[0].ID, pick(a, 1, 1, 3), pick(a, 1, 10))
	}
}

func (a *author) join() {
	if nodes := a.nodes(isMember); len(nodes) > 0 && a.Reading(manager) && a.joined < 2 {
		a.joined++
		newcomer := fmt.Sprintf("%s:%d", host(nodes[0]), 7100+a.joined)
		a.do("lab start %s", newcomer)
		a.manage("add-node %s %s%s", newcomer, nodes[0].Name, a.maybe(50, " --cluster-slave"))
	}
}

func (a *author) retire() {
	if nodes := a.nodes(isSpare); len(nodes) > 0 {
		a.manage("del-node %s %s", nodes[0].Name, nodes[0].ID)
	}
}
