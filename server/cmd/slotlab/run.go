//go:build !js

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/slotlab/slotlab/core/desk"
	"github.com/slotlab/slotlab/core/lab"
	"github.com/slotlab/slotlab/core/paste"
	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/server/realredis"
)

func runCommand(args []string) int {
	flags := newFlags("run")
	seed := flags.Uint64("seed", scenario.DefaultSeed, "play with this seed, whatever the scenario states")
	check := flags.Bool("check", false, "compare with the file's output lines, and print only the differences")
	update := flags.Bool("update", false, "rewrite the file's output lines")
	realDir := flags.String("real", "", "play on the redis-server and redis-cli in this folder, on loopback")
	pasted := flags.Bool("paste", false, "read tutorial text, and say on standard error what was repaired")
	digest := flags.Bool("digest", false, "end with a digest of all that crossed the network")
	return withFlags(flags, args, 1, func() error {
		source := flags.Arg(0)
		read := load
		if *pasted {
			read = loadPaste
		}
		script, err := read(source)
		switch {
		case *pasted && (*check || *update):
			return errors.New("--paste does not go with --check or --update: save the transcript that it prints")
		case err != nil:
			return err
		case *realDir != "" && (script.Linked || *digest):
			return errors.New("--real plays files, never links: a link is a stranger's input; and real servers have no digest")
		case *update && (*check || source == "-" || script.Linked):
			return errors.New("--update needs a file, and does not go with --check")
		case (*update || *check) && script.Plain:
			return fmt.Errorf("%s is a plain shell script, with no output lines: save what `slotlab run` prints for it", source)
		}
		if flags.Changed("seed") {
			script.Seed, script.Digest = *seed, 0
		}
		played, sum, err := play(script, *realDir)
		switch {
		case *update && err == nil:
			script.Update(played)
			err = rewrite(source, script.Text())
		case *check && *realDir != "":
			err = errors.Join(err, report(source, realredis.Differences(script, played)))
		case *check:
			err = errors.Join(err, report(source, script.Differences(played)))
		case !*update:
			fmt.Print(played.Text())
		}
		if *digest {
			fmt.Printf("## digest %016x\n", sum)
		}
		if script.Digest != 0 && script.Digest != sum {
			fmt.Fprintln(os.Stderr, "slotlab run: this was recorded with another version of the engine; the same actions had a different outcome")
		}
		return err
	})
}

// play plays a script in the virtual world or, given a folder, on the real programs in it.
func play(script *scenario.Script, realDir string) (played *scenario.Script, digest uint64, err error) {
	if realDir == "" {
		w := lab.New(script.Seed)
		defer w.Close()
		run, played, err := w.Rehearse(script, func() {})
		return played, run.Digest, err
	}
	w, err := realredis.New(realDir, script.Seed)
	if err != nil {
		return new(scenario.Script), 0, err
	}
	defer w.Close()
	signals := stopSignals()
	go func() {
		<-signals
		w.Abort(func() { os.Exit(130) })
	}()
	played, err = w.Play(script)
	return played, 0, err
}

func report(source string, differences []string) error {
	for _, d := range differences {
		fmt.Printf("%s: %s", source, d)
	}
	if len(differences) > 0 {
		return fmt.Errorf("%d step(s) differ", len(differences))
	}
	return nil
}

// rewrite replaces a file without a moment at which it is half written.
func rewrite(path, text string) error {
	info, err := os.Stat(path)
	if err == nil {
		err = os.WriteFile(path+".tmp", []byte(text), info.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(path+".tmp", path)
	}
	return err
}

func linkCommand(args []string) int {
	flags := newFlags("link")
	base := flags.String("base", "http://127.0.0.1:8080/", "where the playground is served")
	return withFlags(flags, args, 1, func() error {
		script, err := load(flags.Arg(0))
		if err != nil {
			return err
		}
		// Playing gives each input its exact time, and the link the digest to check a replay against.
		w := lab.New(script.Seed)
		defer w.Close()
		run, _, err := w.Rehearse(script, func() {})
		if err != nil {
			return err
		}
		link, err := run.Link(*base)
		if err == nil {
			fmt.Println(link)
		}
		return err
	})
}

func isLink(source string) bool {
	return strings.Contains(source, "://") || strings.HasPrefix(source, "#")
}

// load reads a scenario from a link, a file, or standard input.
func load(source string) (*scenario.Script, error) {
	if isLink(source) {
		return scenario.ParseLink(source)
	}
	text, err := readText(source)
	if err != nil {
		return nil, err
	}
	if line := strings.TrimSpace(text); isLink(line) && strings.Contains(line, "#run") && !strings.ContainsAny(line, " \t") {
		return scenario.ParseLink(line)
	}
	script, err := scenario.Parse(text)
	if err == nil && len(script.Inputs) == 0 {
		err = errors.New("there is no command in this text")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return script, nil
}

// loadPaste turns tutorial text into a script.
func loadPaste(path string) (*scenario.Script, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	read := paste.Read(text, paste.Terminal{IsRedisCommand: desk.IsRedisCommand})
	for _, note := range read.Notes {
		fmt.Fprintf(os.Stderr, "%s: %s\n", path, note)
	}
	if len(read.Lines) == 0 {
		return nil, fmt.Errorf("%s: there is no command in this text", path)
	}
	return scenario.OfLines(read.Lines), nil
}

// readText reads a file, or standard input for "-". Windows tools save text as UTF-16 with a mark.
func readText(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), scenario.MaxSize+1))
	return string(text), err
}
