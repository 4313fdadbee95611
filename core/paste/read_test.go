package paste

import (
	"slices"
	"strings"
	"testing"
)

func isRedisCommand(name string) bool {
	return slices.Contains(strings.Fields("get set mget del echo sort cluster multi exec incr ping eval save info keys watch time sadd"), strings.ToLower(name))
}

var sixNodes = strings.Fields("127.0.0.1:7000 127.0.0.1:7001 127.0.0.1:7002 127.0.0.1:7003 127.0.0.1:7004 127.0.0.1:7005")

const atCLI = "127.0.0.1:7000> "

// readings are pasted at the shell's prompt, unless they name another. notes lists the kinds, in order.
var readings = []struct{ name, prompt, text, lines, notes string }{
	{name: "prompts of many shells",
		text: "$ echo 1\n% echo 2\n[ops@db-2 conf]$ echo 3\nroot@4f2a:/data# echo 4\n(venv) kim@box:~/my dir$ echo 5\nkim@mac redis % echo 6\nMac:redis kim$ echo 7\n" +
			"bash-5.2# echo 8\n/data # echo 9\n➜  redis git:(unstable) ✗ echo 10\n❯ echo 11\nPS C:\\Redis> echo 12\nC:\\Redis>redis-cli.exe ping\n$redis-cli ping\n$",
		lines: "echo 1\necho 2\necho 3\necho 4\necho 5\necho 6\necho 7\necho 8\necho 9\necho 10\necho 11\necho 12\nredis-cli ping\nredis-cli ping"},
	{name: "a hash is a comment or a root prompt",
		text:  "# cd into the folder\n# redis-cli is the client for it\n# test 1\n# Server\n# mkdir 7000\n#./src/valkey-cli -p 7000 set a 1\nOK",
		lines: "mkdir 7000\nredis-cli -p 7000 set a 1", notes: "root-prompt root-prompt output"},
	{name: "in a script a hash is a comment", text: "#!/bin/sh\n# redis-cli flushall\nPORT=7000\nredis-cli -p $PORT ping", lines: "PORT=7000\nredis-cli -p $PORT ping"},
	{name: "output after a prompt is left out, even if it reads like a command",
		text:  "$ redis-cli --version\nredis-cli 8.8.0\n$ ls\nset\nlab      101  redis-server *:7000\necho",
		lines: "redis-cli --version\nls", notes: "output"},
	{name: "commands without prompts, among output and prose",
		text:   "Set the key:\nSET user:1 Ada\nOK\nGet it back from any of the nodes\nget user:1\n\"Ada\"\n(nil)\nfor example, try more",
		prompt: atCLI, lines: "SET user:1 Ada\nget user:1", notes: "skipped output skipped skipped"},
	{name: "Redis commands at the shell", text: "$ GET a\nset b 2", lines: "redis-cli -c -p 7000\nGET a", notes: "opened output"},
	{name: "programs at the redis-cli prompt",
		text:   "sudo /usr/bin/redis-cli -p 7001 ping\nlab crash 7002\necho hi\necho yes | cat\nPING",
		prompt: atCLI, lines: "redis-cli -p 7001 ping\nlab crash 7002\necho hi\nexit\necho yes | cat\nredis-cli -c -p 7000\nPING", notes: "closed opened"},
	{name: "a prompt that follows a redirect stays in one session",
		text: "$ redis-cli -c -p 7000\n127.0.0.1:7000> get k\n-> Redirected to slot [7629] located at 127.0.0.1:7001\n(nil)\nredis 127.0.0.1:7001> multi\n" +
			"127.0.0.1:7001(TX)> exec\nredis> ping\n> exit\n$ ls",
		lines: "redis-cli -c -p 7000\nget k\nmulti\nexec\nping\nexit\nls", notes: "output"},
	{name: "a prompt that names another node goes there",
		text:   "127.0.0.1:7000> get k\n(error) MOVED 7629 127.0.0.1:7001\n127.0.0.1:7001>get k",
		prompt: atCLI, lines: "get k\nredis-cli -p 7001\nget k", notes: "output opened"},
	{name: "a foreign host stands for the node with its port", text: "10.1.2.3:7002> ping", lines: "redis-cli -c -p 7002\nping", notes: "other-node opened"},
	{name: "a foreign port stands for the current node", text: "[::1]:6379> ping", prompt: atCLI, lines: "ping", notes: "other-node"},
	{name: "a lost connection is made again", text: "PING", prompt: "not connected> ", lines: "redis-cli -c -p 7000\nPING", notes: "opened"},
	{name: "remarks",
		text:   "get a # it's gone\nget a   #旧\nget a // again\nset colour #ff0000\nset s \"x # y\"\nsort l GET # GET w_*\nredis-cli get a#b # why not",
		prompt: atCLI, lines: "get a\nget a\nget a\nset colour #ff0000\nset s \"x # y\"\nsort l GET # GET w_*\nredis-cli get a#b", notes: "remark remark remark remark"},
	{name: "continuations",
		text:  "$ redis-cli --cluster call \\\n> 10.0.0.1:7000 \\  \n   dbsize \\ # last\n  --verbose\n$ echo a \\ b",
		lines: "redis-cli --cluster call 10.0.0.1:7000 dbsize --verbose\necho a b", notes: "continuation continuation continuation"},
	{name: "a lost backslash",
		text:  "redis-cli --cluster create 10.0.0.1:7000\n10.0.0.1:7001 10.0.0.1:7002\n--cluster-replicas 0",
		lines: "redis-cli --cluster create 10.0.0.1:7000 10.0.0.1:7001 10.0.0.1:7002 --cluster-replicas 0", notes: "continuation continuation"},
	{name: "a redirection on a continued line", text: "echo a \\\n  > out.txt", lines: "echo a > out.txt"},
	{name: "typography",
		text: "redis‑cli —cluster check h:1 --cluster–yes\nps –ef\nRedis-cli\u00a0set “a b” ‘it’s’ \u200b\"9–5 “as is”\"\nls &amp;&amp; echo &quot;a b&quot; &gt; f\n" +
			"127.0.0.1:7000&gt; set ключ—名前 –1",
		lines: "redis-cli --cluster check h:1 --cluster-yes\nps -ef\nredis-cli set \"a b\" 'it’s' \"9–5 “as is”\"\nls && echo \"a b\" > f\nredis-cli -c -p 7000\nset ключ—名前 -1",
		notes: "dash dash dash dash odd-space curly-quotes curly-quotes invisible entity entity entity dash opened"},
	{name: "placeholders",
		text:  "redis-cli -p 7003 cluster replicate <master id>\nCLUSTER FORGET <node-id>\nredis-cli set k '<b>' <in >out\nredis-cli -a $SECRET ping",
		lines: "redis-cli set k '<b>' <in >out\nredis-cli -a $SECRET ping", notes: "placeholder placeholder unset-variable"},
	{name: "Markdown",
		text:  "Set up, then get going:\n```bash\nmkdir a\n```\nset this aside\n1. Next\n   ~~~\n   cat > f <<END\n     x\n   END\n   ~~~\n> ```\n> $ ls\n> a\n> ```",
		lines: "mkdir a\ncat > f <<END\n  x\nEND\nls", notes: "output"},
	{name: "inline code and quotations", text: "`ls`\n> $ pwd\n> /home", lines: "ls\npwd", notes: "output"},
	{name: "a here-document is data",
		text:  "for p in 1 2; do\n  cat > $p.conf <<EOF\nport $p\n# “kept”\nsave 900 1\nEOF\ndone\nls",
		lines: "for p in 1 2; do\ncat > $p.conf <<EOF\nport $p\n# “kept”\nsave 900 1\nEOF\ndone\nls"},
	{name: "a loop as a terminal showed it",
		text:  "$ for p in 1 2\n> do\n>   cat <<EOF\n> port $p\n> EOF\n> done\nport 1",
		lines: "for p in 1 2\ndo\ncat <<EOF\nport $p\nEOF\ndone", notes: "output"},
	{name: "a quote that spans lines", text: "redis-cli eval \"\n  return 1 # “x”\n\" 0", lines: "redis-cli eval \"\n  return 1 # “x”\n\" 0"},
	{name: "a quote that never ends", text: "$ echo it's\nits\n$ ls", lines: "ls", notes: "unfinished"},
	{name: "a redis.conf is not run", text: "port 7000\ncluster-enabled yes\nsave 900 1\nmkdir 7000", lines: "mkdir 7000", notes: "config"},
	{name: "a listing is not run", text: strings.Repeat("a", 40) + " :7000@17000 myself,master - 0 0 0 connected", notes: "nodes-listing"},
	{name: "servers that would hold the terminal",
		text:  "redis-server a.conf\nredis-server b.conf --daemonize yes\nredis-server c.conf",
		lines: "redis-server a.conf &\nredis-server b.conf --daemonize yes\nredis-server c.conf", notes: "background"},
	{name: "a question is not answered by the next command",
		text:  "redis-cli --cluster create h:1\nyes\nredis-cli --cluster create h:2",
		lines: "redis-cli --cluster create h:1 --cluster-yes\nredis-cli --cluster create h:2", notes: "answered output"},
	{name: "a shown answer is given",
		text:  "$ redis-cli --cluster create h:1\nCan I set the above configuration? (type 'yes' to accept): yes",
		lines: "redis-cli --cluster create h:1 --cluster-yes", notes: "answered output"},
	{name: "the cluster gets time to settle",
		text:  "redis-cli cluster meet h 1\nredis-cli cluster meet h 2\nredis-cli cluster nodes",
		lines: "redis-cli cluster meet h 1\nredis-cli cluster meet h 2 && sleep 5\nredis-cli cluster nodes", notes: "rewritten"},
	{name: "and so it does at redis-cli's prompt",
		text:   "cluster meet h 1\ncluster meet h 2\ncluster replicate abc",
		prompt: atCLI, lines: "cluster meet h 1\ncluster meet h 2\nlab wait joined --timeout 5s\ncluster replicate abc", notes: "rewritten"},
	{name: "colour codes", text: "\x1b[01;32mkim@box\x1b[0m:~$ ls", lines: "ls"},
	{name: "a dialogue stops the paste", text: "$ redis-cli --cluster reshard h:1\n$ ls", lines: "redis-cli --cluster reshard h:1", notes: "stopped"},
	{name: "so does a command without an end", text: "tail -f redis.log\nls", lines: "tail -f redis.log", notes: "stopped"},
	{name: "Ctrl-C in the paste ends a subscription",
		text:   "127.0.0.1:7000> subscribe news\n^C\n127.0.0.1:7000> ping",
		prompt: atCLI, lines: "subscribe news\nredis-cli -c -p 7000\nping", notes: "output opened"},
	{name: "a function is a command", text: "up() {\n  ls\n}\nup 7000", lines: "up() {\nls\n}\nup 7000"},
	{name: "Chinese remarks", text: "get 名字 #取值\nget #标签", prompt: atCLI, lines: "get 名字\nget #标签", notes: "remark"},
	{name: "redis-trib",
		text:  "ruby ./redis-trib.rb add-node --slave --master-id abc h:2 h:1 | tail",
		lines: "redis-cli --cluster add-node h:2 h:1 --cluster-slave --cluster-master-id abc | tail", notes: "rewritten"},
	{name: "containers",
		text: "docker run -d --name r1 -p 7010:6379 redis:8-alpine redis-server --cluster-enabled yes\ndocker exec -it r1 redis-cli ping\ndocker pause r1\n" +
			"kubectl exec -it pod-0 -- valkey-cli -c ping\ndocker ps",
		lines: "mkdir -p r1\nredis-server --cluster-enabled yes --port 7010 --dir r1 --daemonize yes\nredis-cli -p 7010 ping\nlab pause 7010\nredis-cli -c ping\ndocker ps",
		notes: "rewritten rewritten rewritten rewritten"},
}

func read(text, prompt string) Result {
	if prompt == "" {
		prompt = "$ "
	}
	return Read(text, Terminal{Prompt: prompt, IsRedisCommand: isRedisCommand, Nodes: sixNodes})
}

func kinds(notes []Note) string {
	var names []string
	for _, n := range notes {
		names = append(names, string(n.Kind))
	}
	return strings.Join(names, " ")
}

func TestRead(t *testing.T) {
	for _, c := range readings {
		r := read(c.text, c.prompt)
		if got := strings.Join(r.Lines, "\n"); got != c.lines || kinds(r.Notes) != c.notes {
			t.Errorf("%s:\n%s\n%q\nwant:\n%s\n%s", c.name, got, r.Notes, c.lines, c.notes)
		}
	}
}

// savedAs are ways of saving text that must change nothing.
var savedAs = map[string]func(string) string{
	"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") + "\r\n" },
	"CR":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"BOM":             func(s string) string { return "\ufeff" + s },
	"blank lines":     func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n\n") + "\n\n" },
	"trailing spaces": func(s string) string { return strings.ReplaceAll(s, "\n", "  \n") + " " },
	"indented":        func(s string) string { return "    " + strings.ReplaceAll(s, "\n", "\n    ") },
}

func TestHowTextIsSavedChangesNothing(t *testing.T) {
	// A here-document keeps its blank lines and spaces.
	words := func(lines string) []string { return strings.Fields(strings.ReplaceAll(lines, "\n", " ¶ ")) }
	for how, save := range savedAs {
		for _, c := range readings {
			got := strings.Join(slices.DeleteFunc(read(save(c.text), c.prompt).Lines, func(l string) bool { return l == "" }), "\n")
			if !slices.Equal(words(got), words(c.lines)) {
				t.Errorf("%s, %s:\n%s", c.name, how, got)
			}
		}
	}
}

func TestAnAnswerIsNotRepaired(t *testing.T) {
	for _, prompt := range []string{"> ", "Source node #1: "} {
		if r := read("# “a”\r\ndone\r\n", prompt); !slices.Equal(r.Lines, []string{"# “a”", "done"}) || r.Notes != nil {
			t.Errorf("at %q: %q", prompt, r)
		}
	}
}

func TestNotesNameTheirLine(t *testing.T) {
	r := read("\n$ redis-cli –c \\\n  set “a b” 1", "")
	want := []string{"line 2: read –c as -c", `line 3: read “a b” as "a b"`}
	if len(r.Notes) != 2 || r.Notes[0].String() != want[0] || r.Notes[1].String() != want[1] {
		t.Errorf("got %q, want %q", r.Notes, want)
	}
	for _, kind := range Kinds {
		if sentences[kind] == "" {
			t.Errorf("%s has no sentence", kind)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]Kind{
		strings.Repeat("x", MaxBytes+1): TooBig, strings.Repeat("ls\n", MaxLines+1): TooBig, "\xff\xfel\x00s\x00": NotText,
	} {
		if r := read(text, ""); r.Lines != nil || kinds(r.Notes) != string(want) {
			t.Errorf("%.10q: got %.100q", text, r)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readings {
		f.Add(c.text, c.prompt)
	}
	f.Fuzz(func(t *testing.T, text, prompt string) {
		for _, line := range read(text, prompt).Lines {
			if strings.ContainsAny(line, "\r\n") {
				t.Errorf("%q is not one line", line)
			}
		}
	})
}
