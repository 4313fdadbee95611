package lua

import (
	"bufio"
	"bytes"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/slotlab/slotlab/core/resp"
)

// bridge holds the buffers that carry a command to the node and its reply back.
type bridge struct {
	words  []byte
	args   [][]byte
	reply  resp.Writer
	source bytes.Reader
	reader *bufio.Reader
}

// keptBuffer is the most that a buffer keeps between commands.
const keptBuffer = 64 << 10

// The targets of redis.set_repl.
const (
	replNone = iota
	replAOF
	replReplica
	replAll
)

func (m *machine) openRedis() {
	m.reader = bufio.NewReader(&m.source)
	t := m.open("redis", []builtin{
		{"call", redisCall},
		{"pcall", func(m *machine) int { return m.results(m.execute()) }},
		{"error_reply", replyMaker((*machine).errorReply)},
		{"status_reply", replyMaker(func(m *machine, text string) *table { return m.tagged("ok", glua.LString(text)) })},
		{"sha1hex", redisSHA1},
		{"log", redisLog},
		{"setresp", redisSetResp},
		{"set_repl", redisSetRepl},
		{"replicate_commands", func(m *machine) int { return m.results(glua.LTrue) }},
		{"acl_check_cmd", redisCheckCommand},
		{"breakpoint", func(m *machine) int { return m.results(glua.LFalse) }},
		{"debug", func(*machine) int { return 0 }},
	})
	for _, names := range []string{"LOG_DEBUG LOG_VERBOSE LOG_NOTICE LOG_WARNING", "REPL_NONE REPL_AOF REPL_REPLICA REPL_ALL"} {
		for i, name := range strings.Fields(names) {
			t.RawSetString(name, glua.LNumber(i))
		}
	}
	t.RawSetString("REPL_SLAVE", glua.LNumber(replReplica))
	t.RawSetString("REDIS_VERSION", glua.LString("8.8.0"))
	t.RawSetString("REDIS_VERSION_NUM", glua.LNumber(0x080800))
}

// tagged returns a table with one field, which is how scripts see replies that Lua has no type for.
func (m *machine) tagged(tag string, v value) *table {
	m.allocate(tableBytes + 4*fieldBytes)
	t := m.L.CreateTable(0, 1)
	t.RawSetString(tag, v)
	return t
}

func (m *machine) errorTable(text string) *table { return m.tagged("err", glua.LString(text)) }

// refuse throws an error as a failed command does.
func (m *machine) refuse(text string) { m.L.Error(m.errorTable(text), 0) }

func (m *machine) errorReply(text string) *table {
	m.allocate(len(text))
	if text = strings.TrimPrefix(text, "-"); !strings.Contains(text, " ") {
		text = "ERR " + text
	}
	return m.errorTable(strings.TrimRight(text, "\r\n"))
}

func replyMaker(wrap func(*machine, string) *table) func(*machine) int {
	return func(m *machine) int {
		text, ok := m.arg(1).(glua.LString)
		if !ok || m.argc() != 1 {
			return m.results(m.errorTable("ERR wrong number or type of arguments"))
		}
		return m.results(wrap(m, string(text)))
	}
}

func redisCall(m *machine) int {
	reply := m.execute()
	if errorField(reply) != "" {
		m.L.Error(reply, 0)
	}
	return m.results(reply)
}

// execute runs the command in the arguments, and returns its reply or an error table.
func (m *machine) execute() value {
	if problem := m.readCommand(); problem != "" {
		return m.errorTable(problem)
	}
	row, err := m.session.check(m.args)
	if err != "" {
		return m.errorTable(string(err))
	}
	size, work := m.store.Bytes(), m.store.Env.Work
	m.reply.Buf = m.reply.Buf[:0]
	m.session.host.Execute(row, m.args, &m.reply, m.replicate)
	m.spend(callSteps + 4*(m.store.Env.Work-work))
	m.allocate(max(0, m.store.Bytes()-size))
	reply := m.readReply()
	if cap(m.reply.Buf) > keptBuffer || cap(m.words) > keptBuffer {
		m.reply.Buf, m.words, m.args = nil, nil, nil
	}
	return reply
}

func (m *machine) readCommand() (problem string) {
	if m.argc() == 0 {
		return "ERR Please specify at least one argument for this redis lib call"
	}
	m.words, m.args = m.words[:0], m.args[:0]
	for i := 1; i <= m.argc(); i++ {
		start := len(m.words)
		switch v := m.arg(i).(type) {
		case glua.LString:
			m.allocate(len(v)) // for the replication stream
			m.words = append(m.words, v...)
		case glua.LNumber:
			m.words = resp.AppendFloat(m.words, float64(v))
		default:
			return "ERR Lua redis lib command arguments must be strings or integers"
		}
		m.args = append(m.args, m.words[start:len(m.words):len(m.words)])
	}
	return ""
}

func redisSHA1(m *machine) int {
	if m.argc() != 1 {
		m.refuse("ERR wrong number of arguments")
	}
	text, _ := toText(m.arg(1))
	m.allocate(len(text) + 64)
	return m.returnText(sha1Hex(text))
}

func redisLog(m *machine) int {
	level, ok := m.toNumber(m.arg(1))
	switch {
	case m.argc() < 2:
		m.refuse("ERR redis.log() requires two arguments or more.")
	case !ok:
		m.refuse("ERR First argument must be a number (log level).")
	case !(level >= 0 && level < 4):
		m.refuse("ERR Invalid log level.")
	}
	const maxLine = 1024
	var words []string
	for i := 2; i <= m.argc(); i++ {
		if text, ok := toText(m.arg(i)); ok {
			words = append(words, text[:min(len(text), maxLine)])
		}
	}
	m.spend(failureSteps * len(words))
	m.session.host.Log(int(level), strings.Join(words, " "))
	return 0
}

func redisSetResp(m *machine) int {
	version, _ := m.toNumber(m.arg(1))
	if m.argc() != 1 {
		m.refuse("ERR redis.setresp() requires one argument.")
	} else if version != 2 && version != 3 {
		m.refuse("ERR RESP version must be 2 or 3.")
	}
	m.reply.RESP3 = version == 3
	return 0
}

func redisSetRepl(m *machine) int {
	switch targets, _ := m.toNumber(m.arg(1)); {
	case m.argc() != 1:
		m.refuse("ERR redis.set_repl() requires one argument.")
	case targets == replAOF || targets == replReplica:
		m.refuse("ERR slotlab lacks redis.set_repl with only one of REPL_AOF and REPL_REPLICA")
	case targets != replNone && targets != replAll:
		m.refuse("ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
	default:
		m.replicate = targets == replAll
	}
	return 0
}

// redisCheckCommand allows every command that exists, as the default user may run all.
func redisCheckCommand(m *machine) int {
	if problem := m.readCommand(); problem != "" {
		m.refuse(problem)
	}
	if row, _ := m.session.host.Table().Find(m.args); row == nil {
		m.refuse("ERR Invalid command passed to redis.acl_check_cmd()")
	}
	return m.results(glua.LTrue)
}
