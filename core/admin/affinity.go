package admin

import "slices"

// shard is a master and its replicas in a cluster that is being planned.
type shard struct {
	master   *node
	replicas []*node
}

// interleave orders nodes so that hosts take turns, which puts the masters on different ones.
func interleave(nodes []*node) []*node {
	type place struct{ turn, host int }
	hosts, places := map[string]place{}, map[*node]place{}
	for _, n := range nodes {
		next, known := hosts[n.Host]
		if !known {
			next.host = len(hosts)
		}
		places[n], hosts[n.Host] = next, place{next.turn + 1, next.host}
	}
	rank := func(n *node) int { return places[n].turn*len(hosts) + places[n].host }
	return slices.SortedFunc(slices.Values(nodes), func(a, b *node) int { return rank(a) - rank(b) })
}

// dealReplicas gives each master its replicas, from other hosts where it can, then deals out the rest.
func (m *manager) dealReplicas(shards []*shard, spare []*node) {
	if len(spare) == 0 {
		return
	}
	spare = append(slices.Clone(spare[1:]), spare[0]) // the first would mostly share a host with the first master
	deal := func(sh *shard) {
		i := max(0, slices.IndexFunc(spare, func(n *node) bool { return n.Host != sh.master.Host }))
		m.say("Adding replica %s to %s", spare[i], sh.master)
		sh.replicas = append(sh.replicas, spare[i])
		spare = slices.Delete(spare, i, i+1)
	}
	for i := range len(shards) * m.Replicas {
		deal(shards[i/m.Replicas])
	}
	if len(spare) > 0 {
		m.say("Adding extra replicas...")
	}
	for i := 0; len(spare) > 0; i++ {
		deal(shards[i%len(shards)])
	}
}

// besideMaster is the risk of a replica on its master's host. One beside another replica counts 1.
const besideMaster = 10000

func (sh *shard) risk() (risk int) {
	for _, n := range sh.replicas {
		if n.Host == sh.master.Host {
			risk += besideMaster
		} else if first(sh.replicas, func(other *node) bool { return other != n && other.Host == n.Host }) != nil {
			risk++
		}
	}
	return risk
}

func totalRisk(shards []*shard) (risk int) {
	for _, sh := range shards {
		risk += sh.risk()
	}
	return risk
}

// spread swaps replicas between shards for as long as that lowers the risk.
func (m *manager) spread(shards []*shard) {
	risk := totalRisk(shards)
	if risk == 0 {
		return
	}
	m.say(">>> Trying to optimize slaves allocation for anti-affinity")
	for before := risk + 1; risk < before; before, risk = risk, totalRisk(shards) {
		for i, a := range shards {
			for _, b := range shards[:i] {
				a.trade(b)
			}
		}
	}
	switch {
	case risk == 0:
		m.say("[OK] Perfect anti-affinity obtained!")
	case risk >= besideMaster:
		m.say("[WARNING] Some slaves are in the same host as their master")
	default:
		m.say("[WARNING] Some slaves of the same master are in the same host")
	}
}

// trade tries every swap of a replica with the other shard, and keeps those that help.
func (sh *shard) trade(other *shard) {
	for i := range sh.replicas {
		for j := range other.replicas {
			ours, theirs := &sh.replicas[i], &other.replicas[j]
			if (*ours).Host == (*theirs).Host {
				continue
			}
			before := sh.risk() + other.risk()
			if *ours, *theirs = *theirs, *ours; sh.risk()+other.risk() >= before {
				*ours, *theirs = *theirs, *ours
			}
		}
	}
}
