package lab

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/core/trace"
	"github.com/slotlab/slotlab/server/site/tighten"
	"github.com/slotlab/slotlab/server/testenv"
)

const failover = `
lab up --node-timeout 2000
for i in {1..50}; do redis-cli -c -p 7000 SADD set:$i a b c d; done
redis-cli -c -p 7000 SPOP set:7
redis-cli -p 7001 EVAL "return {math.random(1000), tostring({}), 2^0.5 .. ''}" 0
lab crash 7002
lab wait master 7005
lab start 7002
lab wait replica 7002
redis-cli --cluster reshard 127.0.0.1:7000 --cluster-from all --cluster-to $(lab id 7000) --cluster-slots 50 --cluster-yes
redis-cli -p 7000 CLUSTER NODES
`

func parse(t testing.TB, text string) *scenario.Script {
	t.Helper()
	script, err := scenario.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

// outcome plays a script, and returns the world with its transcript and digest.
func outcome(t testing.TB, script *scenario.Script, prepare func(*World)) (*World, string) {
	t.Helper()
	w := New(script.Seed)
	t.Cleanup(w.Close)
	prepare(w)
	played, err := w.Play(script)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, step := range played.Steps {
		for _, line := range step.Output {
			text.WriteString(line.Text + "\n")
		}
	}
	return w, fmt.Sprintf("%sdigest %x\n", &text, w.Digest())
}

func plain(*World) {}

func TestARunIsItsSeedAndItsInputs(t *testing.T) {
	script := parse(t, failover)
	first, want := outcome(t, script, plain)
	for name, prepare := range map[string]func(*World){
		"again":              plain,
		"through the codec":  (*World).UseCodec,
		"looked at in steps": func(w *World) { w.WatchWork(func(int) { w.View() }) },
		"with heartbeats":    func(w *World) { w.Tracer().Heartbeats, w.Tracer().Sink = true, func(*trace.Event) { w.View() } },
	} {
		if _, got := outcome(t, script, prepare); got != want {
			t.Errorf("played %s:\n%s\nwant\n%s", name, got, want)
		}
	}

	untraced := New(script.Seed)
	defer untraced.Close()
	for _, in := range first.Inputs() {
		if err := untraced.Enter(in); err != nil {
			t.Fatal(err)
		}
	}
	if untraced.RunUntil(first.Now()); untraced.Digest() != first.Digest() {
		t.Error("a replay without a trace differs")
	}

	script.Seed++
	if other, _ := outcome(t, script, plain); other.Digest() == first.Digest() {
		t.Error("another seed gives the same digest")
	}
}

func TestWasmAgreesWithNative(t *testing.T) {
	_, want := outcome(t, parse(t, failover), plain)
	if runtime.GOOS == "js" {
		fmt.Print(want)
		return
	}
	module, err := tighten.Module(testenv.BuildWasm(t, ".", "test", "-c", "-vet=off"))
	if err != nil {
		t.Fatal(err)
	}
	if got := testenv.RunWasm(t, module, "-test.run", t.Name()); !strings.Contains(got, want) {
		t.Errorf("in wasm:\n%s\nnatively:\n%s", got, want)
	}
}
