package shell

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/bash.txt with the answers of the real bash")

const answersFile = "testdata/bash.txt"

// example is a command as the file shows it, prompts included, and its output.
type example struct{ shown, output string }

func (e example) command() string {
	return strings.ReplaceAll(strings.TrimSuffix(e.shown[len(MainPrompt):], "\n"), "\n"+MorePrompt, "\n")
}

func readExamples(t testing.TB) (header string, examples []example) {
	data, err := os.ReadFile(answersFile)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		switch {
		case strings.HasPrefix(line, MainPrompt):
			examples = append(examples, example{shown: line})
		case len(examples) == 0:
			header += line
		case strings.HasPrefix(line, MorePrompt):
			examples[len(examples)-1].shown += line
		default:
			examples[len(examples)-1].output += line
		}
	}
	return header, examples
}

func askBash(t *testing.T) {
	const separator = "@@@\n"
	header, examples := readExamples(t)
	var script, file strings.Builder
	for _, e := range examples {
		script.WriteString(e.command() + "\necho " + separator)
	}
	bash := exec.Command("bash", "-c", script.String())
	bash.Dir, bash.Env = t.TempDir(), append(os.Environ(), "LC_ALL=C")
	out, err := bash.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, output := range strings.Split(string(out), separator)[:len(examples)] {
		file.WriteString(examples[i].shown + output)
	}
	if err := os.WriteFile(answersFile, []byte(header+file.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestAgreesWithBash(t *testing.T) {
	if *update {
		askBash(t)
	}
	b := newBench(t)
	_, examples := readExamples(t)
	for _, e := range examples {
		if got := b.enter("{ " + e.command() + "\n} 2> /dev/null"); got != e.output {
			t.Errorf("%sprinted:\n%swant:\n%s", e.shown, got, e.output)
		}
	}
}
