package data

import (
	"slices"

	"github.com/slotlab/slotlab/core/command"
)

var missingCommands = slices.Concat(
	command.Lacking("bitmaps", "bitcount bitfield bitfield_ro bitop bitpos getbit setbit"),
	command.Lacking("HyperLogLog", "pfadd pfcount pfdebug pfmerge pfselftest"),
	command.Lacking("geospatial indexes", `geoadd geodist geohash geopos georadius georadius_ro georadiusbymember
		georadiusbymember_ro geosearch geosearchstore`),
	command.Lacking("streams", `xack xackdel xadd xautoclaim xcfgset xclaim xdel xdelex xgroup xidmprecord xinfo xlen xnack
		xpending xrange xread xreadgroup xrevrange xsetid xtrim`),
	command.Lacking("arrays", `arcount ardel ardelrange arget argetrange argrep arinfo arinsert arlastitems arlen armget
		armset arnext arop arring arscan arseek arset`),
	command.Lacking("vector sets", "vadd vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vrem vsetattr vsim"),
	command.Lacking("hash-field expiry", "hexpire hexpireat hexpiretime hgetex hpersist hpexpire hpexpireat hpexpiretime hpttl httl"),
	command.Lacking("commands newer than Redis 7.2", "delex digest hgetdel increx msetex"),
	command.Lacking("ACL users", "acl"),
	command.Lacking("modules", "module"),
	command.Lacking("server tools", "failover hotkeys latency lolwut"),
)
