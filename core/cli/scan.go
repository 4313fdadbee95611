package cli

import (
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
)

// scan visits the keys of the connected node, a batch at a time. It pauses for -i after every so many.
func (s *session) scan(roundsPerPause int, visit func(keys []resp.Value) error) error {
	args := []string{"SCAN", "0", "COUNT", strconv.Itoa(s.count)}
	if s.pattern != "" {
		args = append(args, "MATCH", s.pattern)
	}
	for round := 1; ; round++ {
		reply, err := s.conn.Do(args...)
		if err != nil || len(reply.Elems) != 2 {
			return scanError("SCAN error", err)
		}
		if err := visit(reply.Elems[1].Elems); err != nil {
			return err
		}
		if args[1] = reply.Elems[0].Text; args[1] == "0" {
			return nil
		}
		if s.interval > 0 && round%roundsPerPause == 0 {
			s.Sleep(s.interval)
		}
	}
}

func scanError(label string, err error) error {
	if client.Refused(err) {
		return complain("%s: %v", label, err)
	}
	return complain("\nI/O error")
}

func (s *session) listKeys() error {
	if err := s.connect(); err != nil {
		return err
	}
	return s.scan(1, func(keys []resp.Value) error {
		var out []byte
		for _, key := range keys {
			if s.format.style == readable {
				key.Text = resp.Quote(key.Text)
			}
			out = append(append(out, key.Text...), '\n')
		}
		return s.write(out)
	})
}

// survey is a scan that measures every key, for --bigkeys and its like.
type survey struct {
	*session
	total, sampled int
}

func (s *session) startSurvey(goal string) (*survey, error) {
	if err := s.connect(); err != nil {
		return nil, err
	}
	size, err := s.conn.Do("DBSIZE")
	if err != nil {
		return nil, scanError("Couldn't determine DBSIZE", err)
	}
	s.Printf("\n# Scanning the entire keyspace to find %s keys as well as\n"+
		"# average sizes per key type.  You can use -i 0.1 to sleep 0.1 sec\n"+
		"# per 100 SCAN commands (not usually needed).\n\n", goal)
	_, _ = s.conn.Do("READONLY") // lets a replica answer; a server outside a cluster refuses, which is as good
	return &survey{session: s, total: int(size.Int)}, nil
}

// ask sends one command for each key, all together.
func (v *survey) ask(keys []resp.Value, command func(i int) []string) ([]resp.Value, error) {
	commands := make([][]string, len(keys))
	for i, key := range keys {
		commands[i] = append(command(i), key.Text)
	}
	replies, err := v.conn.Pipeline(commands...)
	if err != nil {
		return nil, scanError("", err)
	}
	return replies, nil
}

func (v *survey) run(measure func(keys []resp.Value) error) error {
	err := v.scan(100, measure)
	if err != nil {
		return err
	}
	if v.OnScreen {
		v.Printf("100.00%% %s\nKeys sampled: %d\n", strings.Repeat("|", 60), v.sampled)
	}
	v.Printf("\n-------- summary -------\n\n")
	if !v.OnScreen {
		v.Printf("Sampled %d keys in the keyspace!\n", v.sampled)
	}
	return nil
}

// announce reports a find while the scan runs, which redis-cli does only in a pipe.
func (v *survey) announce(before int, format string, args ...any) {
	if !v.OnScreen {
		v.Printf("[%05.2f%%] "+format+"\n", append([]any{100 * ratio(before, v.total)}, args...)...)
	}
}

func ratio(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
