package scenario_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/scenario"
)

var update = flag.Bool("update", false, "rewrite the scenarios' output lines")

// TestScenarios plays every transcript in testdata, with bus messages going through the codec.
func TestScenarios(t *testing.T) {
	err := fs.WalkDir(os.DirFS("testdata"), ".", func(name string, _ fs.DirEntry, err error) error {
		if title, ok := strings.CutSuffix(name, ".txt"); ok {
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				check(t, filepath.Join("testdata", name))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func check(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	script, err := scenario.Parse(string(text))
	if err != nil {
		t.Fatal(err)
	}
	w := lab.New(script.Seed)
	defer w.Close()
	w.UseCodec()
	played, err := w.Play(script)
	if err != nil {
		t.Errorf("%s: %v", path, err)
	}
	if *update {
		script.Update(played)
		if err := os.WriteFile(path, []byte(script.Text()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, difference := range script.Differences(played) {
		t.Errorf("%s: %s", path, difference)
	}
}
