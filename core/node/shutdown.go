package node

import (
	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/config"
)

const errShutdown command.Error = "ERR Errors trying to SHUTDOWN. Check logs."

// stopping is a shutdown that waits for the replicas, so that a failover afterwards loses no write.
type stopping struct {
	flags    config.ShutdownFlags
	deadline clock.Time
	askers   []*client
}

// Terminate is SIGTERM.
func (n *Node) Terminate() {
	n.log.Warning("Received SIGTERM scheduling shutdown...")
	if !n.stop(n.cfg.ShutdownOnSigterm) {
		n.log.Warning("SIGTERM received but errors trying to shut down the server, check the logs for more information")
	}
}

func (c *client) shutdown(call *command.Call) {
	n := c.n
	flags, abort := parseShutdown(call)
	switch {
	case call.Failed():
	case abort:
		if call.Require(n.stopping != nil, "ERR No shutdown in progress.") {
			n.log.Notice("Shutdown manually aborted.")
			n.cancelStop()
			call.Reply.OK()
		}
	case call.Require(n.stop(flags), errShutdown) && !n.exited:
		c.park(clock.Never, nil)
		n.stopping.askers = append(n.stopping.askers, c)
	}
}

func parseShutdown(call *command.Call) (flags config.ShutdownFlags, abort bool) {
	for i := 1; i < len(call.Args); i++ {
		call.Require(call.Switch(i, "save nosave now force abort", &flags.Save, &flags.NoSave, &flags.Now, &flags.Force, &abort), command.ErrSyntax)
	}
	call.Require((!flags.Save || !flags.NoSave) && (!abort || flags == config.ShutdownFlags{}), command.ErrSyntax)
	return flags, abort
}

// stop exits, or starts to wait for the replicas. It reports false if it could not save.
func (n *Node) stop(flags config.ShutdownFlags) bool {
	n.log.Notice("User requested shutdown...")
	if flags.Now || n.cfg.ShutdownTimeout == 0 || !n.replicasLag() {
		return n.exit(flags)
	}
	if n.stopping == nil {
		n.stopping = &stopping{deadline: n.now.Add(n.cfg.ShutdownTimeout)}
		n.requestAcks()
		n.pauseWrites(pauseForShutdown, clock.Never)
		n.log.Notice("Waiting for replicas before shutting down.")
	}
	n.stopping.flags = flags
	return true
}

func (n *Node) tickShutdown() {
	if s := n.stopping; s != nil && (n.now >= s.deadline || !n.replicasLag()) {
		n.exit(s.flags)
	}
}

func (n *Node) exit(flags config.ShutdownFlags) bool {
	if err := n.stopPersistence(flags); err != nil && !flags.Force {
		n.log.Warning("Errors trying to shut down the server: %v", err)
		n.cancelStop()
		return false
	}
	n.stopCluster()
	n.log.Warning("Redis is now ready to exit, bye bye...")
	n.exited = true
	n.host.Exit(0)
	return true
}

func (n *Node) cancelStop() {
	if n.stopping == nil {
		return
	}
	for _, c := range n.stopping.askers {
		if c.parked != nil {
			c.fail(errShutdown)
		}
	}
	n.stopping = nil
	n.unpause(pauseForShutdown)
}
