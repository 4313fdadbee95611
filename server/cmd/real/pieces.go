//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/checker"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/server/realredis"
)

const (
	scenarios = "core/scenario/testdata/"
	// excuse starts the comment in which a scenario says why it cannot hold on real servers.
	excuse = "## Virtual only: "
)

// piece is a scenario, or a lesson with one of its causes.
type piece struct {
	name string
	play func(redis string) error
}

func pieces() (all []piece, err error) {
	paths, _ := filepath.Glob(scenarios + "*/*.txt") // the pattern is well formed
	if len(paths) == 0 {
		return nil, errors.New("there are no scenarios here: run this from the top of the checkout")
	}
	for _, path := range paths {
		all = append(all, piece{strings.TrimPrefix(path, scenarios), func(redis string) error { return playScenario(path, redis) }})
	}
	shelf, paths := checker.BuiltIn()
	for _, path := range paths {
		l, _, err := shelf.Load(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for cause := range uint64(max(1, l.Causes())) {
			name := "lessons/" + path
			if l.Drill() {
				name += fmt.Sprintf("#%d", cause+1)
			}
			all = append(all, piece{name, func(redis string) error { return playLesson(l.Draw(cause+1), cause+1, redis) }})
		}
	}
	return all, nil
}

func playScenario(path, redis string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(text)) {
		if why, found := strings.CutPrefix(line, excuse); found {
			return fmt.Errorf("it %w: %s", realredis.ErrVirtualOnly, why)
		}
	}
	script, err := scenario.Parse(string(text))
	if err != nil {
		return err
	}
	return play(redis, script.Seed, []*scenario.Script{script}, realredis.Differences)
}

// playLesson compares the replies that a lesson quotes. Its goals need events, which real servers lack.
func playLesson(l *lesson.Lesson, seed uint64, redis string) error {
	var blocks []*scenario.Script
	for _, step := range l.Steps {
		blocks = slices.Concat(blocks, step.Setup, step.Answer())
	}
	return play(redis, seed, blocks, func(block, played *scenario.Script) []string {
		for i := range played.Steps {
			if scenario.Matches(block.Steps[i].Output, nil) {
				played.Steps[i].Output = nil
			}
		}
		return realredis.Differences(block, played)
	})
}

// play plays blocks one after the other on the same servers.
func play(redis string, seed uint64, blocks []*scenario.Script, compare func(want, got *scenario.Script) []string) error {
	if err := realredis.Playable(seed, blocks...); err != nil {
		return err
	}
	w, err := realredis.New(redis, seed)
	if err != nil {
		return err
	}
	defer w.Close()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		w.Abort(func() { os.Exit(130) })
	}()
	var faults []error
	for _, block := range blocks {
		played, err := w.Desk.Play(block)
		for _, difference := range compare(block, played) {
			faults = append(faults, errors.New(difference))
		}
		if err != nil {
			return errors.Join(append(faults, err)...)
		}
	}
	return errors.Join(faults...)
}
