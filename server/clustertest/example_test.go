package clustertest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/redis/go-redis/v9"

	"github.com/slotlab/slotlab/server/clustertest"
)

// In a test, write `cluster := clustertest.Start(t)`, which also cleans up.
func Example() {
	cluster, err := clustertest.New()
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()

	ctx := context.Background()
	rdb := redis.NewClusterClient(&redis.ClusterOptions{Addrs: cluster.Addrs()})
	defer rdb.Close()
	rdb.Set(ctx, "foo", "bar", 0)

	// The client follows the key to another master, and then to that master's replica.
	if err := cluster.MoveSlot(clustertest.Slot("foo"), cluster.Addrs()[0]); err != nil {
		log.Fatal(err)
	}
	if err := cluster.Failover(cluster.Master("foo")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(rdb.Get(ctx, "foo").Val(), cluster.Master("foo") == cluster.Addrs()[3])
	// Output: bar true
}
