package difftest

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/command"
	"github.com/slotlab/slotlab/core/node"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

const manualPath = "../../docs/commands.md"

const manualIntro = `# Commands

These are the commands that a slotlab node has. They answer as in Redis 8.8; [fidelity.md](fidelity.md) lists the
differences. Any other command of Redis gets an error that starts with ` + "`ERR slotlab lacks`" + `.

This page is generated from the command table: ` + "`go test ./server/difftest -run Manual -update`" + `.
`

var chapters = []struct {
	group command.Group
	title string
}{
	{command.Cluster, "Cluster"}, {command.Generic, "Keys"}, {command.String, "Strings"}, {command.Hash, "Hashes"}, {command.List, "Lists"},
	{command.Set, "Sets"}, {command.SortedSet, "Sorted sets"}, {command.Transactions, "Transactions"}, {command.Scripting, "Scripts"},
	{command.Messaging, "Publish and subscribe"}, {command.Connection, "Connections"}, {command.Server, "Server"},
}

func TestManualIsCurrent(t *testing.T) {
	parts := []string{manualIntro}
	for _, chapter := range chapters {
		parts = append(parts, "## "+chapter.title+"\n\n| Command | What it does |\n|---|---|\n"+manualRows(chapter.group))
	}
	page := strings.Join(append(parts, "## What slotlab lacks\n\n| Feature | Commands |\n|---|---|\n"+lackingRows()), "\n")
	if *update {
		if err := os.WriteFile(manualPath, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved, _ := os.ReadFile(manualPath); string(saved) != page {
		t.Error("docs/commands.md is out of date: go test ./server/difftest -run Manual -update")
	}
	for _, row := range allRows() {
		if row.Run != nil && !strings.Contains(page, "`"+row.Title()) || row.Summary == "" {
			t.Errorf("%s has no summary, or is in no chapter", row.Name)
		}
	}
}

func manualRows(group command.Group) string {
	rows := slices.DeleteFunc(allRows(), func(row *command.Command) bool { return row.Group != group || row.Run == nil })
	slices.SortFunc(rows, func(a, b *command.Command) int { return strings.Compare(a.Title(), b.Title()) })
	var table strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&table, "| `%s` | %s |\n", strings.ReplaceAll(row.Usage(), "|", `\|`), row.Summary)
	}
	return table.String()
}

func lackingRows() string {
	var features []string
	names := map[string][]string{}
	for _, row := range node.Commands().Missing() {
		if names[row.Summary] == nil {
			features = append(features, row.Summary)
		}
		names[row.Summary] = append(names[row.Summary], row.Title())
	}
	var table strings.Builder
	for _, feature := range features {
		fmt.Fprintf(&table, "| %s | %s |\n", feature, strings.Join(names[feature], ", "))
	}
	return table.String()
}
