//go:build !js

package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/slotlab/slotlab/core/lab"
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
		if *pasted && strings.Contains(played.Text(), "Could not connect to Redis") {
			fmt.Fprintln(os.Stderr, "slotlab run: the world starts without nodes; if the text expects a cluster, put `lab up` first")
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
