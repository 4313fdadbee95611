package paste_test

import (
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/core/scenario"
)

func TestAdviceMakesTheCommandWork(t *testing.T) {
	const covered = "[OK] All 16384 slots covered."
	for command, want := range map[string]string{
		"redis-cli --cluster create 10.0.0.{1..3}:7000 --cluster-yes":                          covered,
		"redis-cli --cluster create 127.0.0.1:{7000..7005} --cluster-replicas 1 --cluster-yes": covered,
		"redis-cli -c MGET a b": "CROSSSLOT",
	} {
		w := lab.New(1)
		defer w.Close()
		play := func(lines ...string) string {
			played, err := w.Play(scenario.OfLines(lines))
			if err != nil {
				t.Fatal(err)
			}
			return played.Text()
		}
		failure := play("lab up", command)
		advice, ok := paste.Advise(command, failure, w.View())
		if !ok || strings.Contains(failure, want) {
			t.Fatalf("no advice for:\n%s", failure)
		}
		if retry := play(advice.Lines...); !strings.Contains(retry, want) {
			t.Errorf("the advice did not help:\n%s", retry)
		}
	}
}
