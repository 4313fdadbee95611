package export

import (
	"fmt"
	"strings"
)

const composeHead = `# Needs Docker Compose 2.23.1 or later. Connect with: redis-cli -c -p %d
#
# The nodes share one container's network, whose ports are published on this machine alone. So a
# redirect to 127.0.0.1 is as right outside Docker as inside.
name: slotlab

x-node: &node
  image: redis:8.8
  network_mode: service:network
  # Redis rewrites its files, so it gets copies.
  command:
    - sh
    - -c
    - '[ -e redis.conf ] || cp /seed/* . ; exec docker-entrypoint.sh redis-server redis.conf --logfile ""'

services:
  network:
    image: redis:8.8
    command: [sleep, infinity]
    init: true
    ports:
`

// Compose returns a Compose file with a service for each node.
func Compose(nodes []Node) string {
	var ports, services, configs strings.Builder
	for _, n := range nodes {
		fmt.Fprintf(&ports, "      - \"%s:%d:%[2]d\"\n", loopback, n.Port)
		fmt.Fprintf(&services, "  node-%d:\n    <<: *node\n    configs:\n", n.Port)
		seed := func(name, content string) {
			fmt.Fprintf(&services, "      - {source: %d-%s, target: /seed/%[2]s}\n", n.Port, name)
			fmt.Fprintf(&configs, "  %d-%s:\n    content: |\n%s", n.Port, name, literal(content))
		}
		// A published port's traffic does not come from the container's own loopback.
		if seed("redis.conf", "bind 0.0.0.0\nprotected-mode no\n"+n.Conf); n.NodesConf != "" {
			seed("nodes.conf", n.NodesConf)
		}
	}
	return fmt.Sprintf(composeHead, nodes[0].Port) + ports.String() + services.String() + "\nconfigs:\n" + configs.String()
}

// literal indents lines for a YAML block, and keeps Compose from reading variables into them.
func literal(text string) string {
	var block strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "$", "$$")) {
		block.WriteString("      " + line)
	}
	return block.String()
}
