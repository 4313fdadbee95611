//go:build !js

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/checker"
	"github.com/slotlab/slotlab/lessons/lesson"
)

func lessonCommand(args []string) int {
	flags := newFlags("lesson")
	seed := flags.Uint64("seed", scenario.DefaultSeed, "the seed that play uses")
	return withFlags(flags, args, -1, func() error {
		switch verb, path := flags.Arg(0), flags.Arg(1); {
		case verb == "check":
			return checkLessons(flags.Args()[1:])
		case verb == "play" && flags.NArg() == 2:
			return playLesson(path, *seed)
		case verb == "new" && flags.NArg() == 2:
			return convertFile(path, skeleton)
		case verb == "template" && flags.NArg() == 2:
			return convertFile(path, lesson.Template)
		}
		return errors.New("expected check [PATH]..., play FILE, new SCENARIO or template FILE")
	})
}

func checkLessons(args []string) error {
	shelf, paths := checker.BuiltIn()
	if len(args) > 0 {
		var err error
		if paths, err = lessonFiles(args); err != nil {
			return err
		}
		shelf = checker.Shelf{Read: readText}
	}
	failed := 0
	for _, path := range paths {
		if err := shelf.Check(path); err != nil {
			failed++
			fmt.Printf("FAIL %s\n    %s\n", path, strings.ReplaceAll(strings.TrimSpace(err.Error()), "\n", "\n    "))
		} else {
			fmt.Println("ok  ", path)
		}
	}
	if fmt.Printf("%d passed, %d failed\n", len(paths)-failed, failed); failed > 0 {
		os.Exit(1) // the count is the last line
	}
	return nil
}

// lessonFiles replaces each folder with the Markdown files in and below it.
func lessonFiles(args []string) (paths []string, err error) {
	for _, root := range args {
		err = errors.Join(err, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || strings.EqualFold(filepath.Ext(path), ".md")) {
				paths = append(paths, path)
			}
			return err
		}))
	}
	if err == nil && len(paths) == 0 {
		err = errors.New("there is no .md file there")
	}
	return paths, err
}

func playLesson(path string, seed uint64) error {
	l, _, err := checker.Shelf{Read: readText}.Load(path)
	if err != nil {
		return err
	}
	return checker.Play(l, seed, os.Stdout)
}

func convertFile(path string, convert func(string) (string, error)) error {
	text, err := readText(path)
	if err == nil {
		text, err = convert(text)
	}
	if err == nil {
		fmt.Print(text)
	}
	return err
}

func skeleton(text string) (string, error) {
	script, err := scenario.Parse(text)
	if err != nil {
		return "", err
	}
	return lesson.Skeleton(script.Run), nil
}
