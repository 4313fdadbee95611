package node

import (
	"math"
	"net/netip"
	"strconv"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/trace"
)

// The subcommands of CLUSTER that change who is in the cluster, and in which role.

func (c *client) clusterMeet(call *command.Call) {
	if !call.AtMost(5) {
		return
	}
	port := call.IntOr(3, command.Errorf("ERR Invalid base port specified: %s", whole(call.Args[3])))
	busPort := port + bus.PortOffset
	if len(call.Args) == 5 {
		busPort = call.IntOr(4, command.Errorf("ERR Invalid bus port specified: %s", whole(call.Args[4])))
	}
	ip, err := netip.ParseAddr(string(call.Args[2]))
	valid := err == nil && ip.Zone() == "" && min(port, busPort) > 0 && max(port, busPort) <= math.MaxUint16
	if call.Require(valid, command.Errorf("ERR Invalid node address specified: %s:%s", whole(call.Args[2]), whole(call.Args[3]))) {
		c.n.cluster.Meet(ip.String(), int(port), int(busPort))
		call.Reply.OK()
	}
}

func (c *client) clusterForget(call *command.Call) {
	cl := c.n.cluster
	if id := string(call.Args[2]); cl.Lookup(id) == nil && cl.Banned(id) {
		call.Reply.OK() // gossip was quicker than the administrator
		return
	}
	p := c.peerAt(call, 2, unknownNode)
	call.Require(p != cl.Myself(), "ERR I tried hard but I can't forget myself...")
	if call.Require(p != cl.Myself().Master(), "ERR Can't forget my master!") {
		cl.Forget(p)
		call.Reply.OK()
	}
}

func (c *client) clusterReplicate(call *command.Call) {
	me, master := c.n.cluster.Myself(), c.peerAt(call, 2, unknownNode)
	if !call.Require(master != me, "ERR Can't replicate myself") {
		return
	}
	call.Require(master.IsMaster(), "ERR I can only replicate a master, not a replica.")
	empty := me.Slots().Len() == 0 && c.n.db.Len() == 0
	if call.Require(empty || me.IsReplica(), "ERR To set a master the node must be empty and without assigned slots.") {
		c.n.cluster.Replicate(master)
		call.Reply.OK()
	}
}

func (c *client) clusterFailover(call *command.Call) {
	cl, form := c.n.cluster, trace.FailoverManual
	switch {
	case len(call.Args) > 3:
		call.FailSubcommand()
	case call.Is(2, "force"):
		form = trace.FailoverForce
	case call.Is(2, "takeover"):
		form = trace.FailoverTakeover
	case len(call.Args) == 3:
		call.Fail(command.ErrSyntax)
	}
	call.Require(cl.Myself().IsReplica(), "ERR You should send CLUSTER FAILOVER to a replica")
	if call.Require(cl.Myself().Master() != nil, "ERR I'm a replica but my master is unknown to me") &&
		call.Require(form != trace.FailoverManual || cl.MasterAnswers(), "ERR Master is down or failed, please use CLUSTER FAILOVER FORCE") {
		cl.Failover(form)
		call.Reply.OK()
	}
}

func (c *client) clusterReset(call *command.Call) {
	replica, hard := c.n.cluster.Myself().IsReplica(), call.Is(2, "hard")
	call.AtMost(3)
	call.Require(len(call.Args) == 2 || hard || call.Is(2, "soft"), command.ErrSyntax)
	if !call.Require(replica || c.n.db.Len() == 0, "ERR CLUSTER RESET can't be called with master nodes containing keys") {
		return
	}
	c.n.cluster.Reset(hard)
	if replica {
		c.n.flush()
		c.n.propagate([]byte("FLUSHALL")) // or the AOF would bring the old master's keys back
	}
	call.Reply.OK()
}

func (c *client) clusterBumpEpoch(call *command.Call) {
	outcome := "STILL "
	if c.n.cluster.BumpEpoch() {
		outcome = "BUMPED "
	}
	call.Reply.Status(outcome + strconv.FormatUint(c.n.cluster.OwnEpoch(), 10))
}

func (c *client) clusterSetConfigEpoch(call *command.Call) {
	cl, epoch := c.n.cluster, call.Int(2)
	call.Require(epoch >= 0, command.Errorf("ERR Invalid config epoch specified: %d", epoch))
	call.Require(len(cl.Peers()) == 1, "ERR The user can assign a config epoch only when the node does not know any other node.")
	if call.Require(cl.OwnEpoch() == 0, "ERR Node config epoch is already non-zero") {
		cl.SetConfigEpoch(uint64(epoch))
		call.Reply.OK()
	}
}

func (c *client) clusterSaveConfig(call *command.Call) {
	if err := c.n.cluster.Save(); err != nil {
		call.Failf("ERR error saving the cluster node config: %v", err)
	}
	acknowledge(call)
}
