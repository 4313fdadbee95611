package export

import (
	"fmt"
	"strings"
)

const folder = "slotlab-cluster"

const startScript = `#!/bin/sh
# Runs the redis-server on PATH in each node's folder, until Ctrl-C.
ports='%s'

cd "$(dirname "$0")" || exit
redis-server --version || exit
for port in $ports; do
	if redis-cli -p "$port" PING >/dev/null 2>&1; then
		echo "Port $port is in use." >&2
		exit 1
	fi
done

pids=
trap 'kill $pids 2>/dev/null; wait; exit' HUP INT TERM
for port in $ports; do
	(cd "$port" && exec redis-server redis.conf) &
	pids="$pids $!"
done
echo "Connect with: redis-cli -c -p ${ports%%%% *}"
echo "Each node logs to PORT/redis.log. Ctrl-C stops them all."
wait
`

// Archive returns a tar file with a folder for each node, and the script that starts them.
func Archive(nodes []Node) string {
	var tar strings.Builder
	tar.WriteString(tarEntry("start.sh", 0o755, fmt.Sprintf(startScript, portList(nodes))))
	for _, n := range nodes {
		tar.WriteString(tarEntry(fmt.Sprintf("%d/redis.conf", n.Port), 0o644, "bind "+loopback+"\n"+n.Conf))
		if n.NodesConf != "" {
			tar.WriteString(tarEntry(fmt.Sprintf("%d/nodes.conf", n.Port), 0o644, n.NodesConf))
		}
	}
	return tar.String() + strings.Repeat("\x00", 2*tarBlock)
}

const tarBlock = 512

// tarEntry writes one file in the ustar format, which takes less than archive/tar would add to the wasm.
func tarEntry(name string, mode int, content string) string {
	const modeAt, checksumAt, magicAt = 100, 148, 257
	header := make([]byte, tarBlock)
	copy(header, folder+"/"+name)
	// The mode, owner, group, size and time; blanks for the checksum; and "0" for a plain file.
	copy(header[modeAt:], fmt.Sprintf("%07o\x00%07o\x00%07o\x00%011o\x00%011o\x00%8s0", mode, 0, 0, len(content), modified, ""))
	copy(header[magicAt:], "ustar\x0000")
	sum := 0
	for _, b := range header {
		sum += int(b)
	}
	copy(header[checksumAt:], fmt.Sprintf("%06o\x00", sum))
	return string(header) + content + strings.Repeat("\x00", -len(content)&(tarBlock-1))
}

// modified is the first day of 2020: tar warns of a file from 1970, or from the future.
const modified = 1_577_836_800
