//go:build unix

// Command real plays the scenario tests and the lessons on real Redis, for `make real`. Run it from the
// top of the checkout:
//
//	real [-redis DIR] [-parallel N] [-run REGEXP]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slotlab/slotlab/server/realredis"
)

// A verdict is also the exit status of the process that plays one piece.
type verdict int

const (
	passed verdict = iota
	failed
	_ // a panic
	notPlayable
)

const tries = 3

// isolate runs a command with a loopback of its own, since every piece wants port 7000.
var isolate = []string{"unshare", "--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}

func main() {
	log.SetFlags(0)
	server, _ := exec.LookPath("redis-server") // without one, each piece says what is missing
	redis := flag.String("redis", filepath.Dir(server), "the folder of redis-server and redis-cli")
	parallel := flag.Int("parallel", 6, "how many are played at once, where there are network namespaces")
	only := flag.String("run", "", "play only those whose names match this regular expression")
	one := flag.String("one", "", "play this one here and now")
	flag.Parse()
	wanted, badPattern := regexp.Compile(*only)
	all, err := pieces()
	if err := errors.Join(badPattern, err); err != nil {
		log.Fatal(err)
	}
	if i := slices.IndexFunc(all, func(p piece) bool { return p.name == *one }); i >= 0 {
		os.Exit(int(playHere(all[i], *redis)))
	}
	all = slices.DeleteFunc(all, func(p piece) bool { return !wanted.MatchString(p.name) })
	command := slices.Concat(isolate, []string{os.Args[0], "-redis", *redis, "-one"})
	if exec.Command(isolate[0], append(isolate[1:], "true")...).Run() != nil {
		fmt.Println("There are no network namespaces here, so they are played one by one.")
		command, *parallel = command[len(isolate):], 1
	}
	count := playAll(all, command, max(1, *parallel))
	fmt.Printf("%d passed, %d failed, %d not playable\n", count[passed], count[failed], count[notPlayable])
	os.Exit(min(count[failed], 1))
}

func playHere(p piece, redis string) verdict {
	err := p.play(redis)
	if err == nil {
		return passed
	}
	if fmt.Println(err); errors.Is(err, realredis.ErrVirtualOnly) {
		return notPlayable
	}
	return failed
}

func playAll(all []piece, command []string, parallel int) map[verdict]int {
	var mu sync.Mutex
	var running sync.WaitGroup
	count, turns := map[verdict]int{}, make(chan struct{}, parallel)
	for _, p := range all {
		turns <- struct{}{}
		running.Go(func() {
			v, report := playApart(p, command)
			mu.Lock()
			defer mu.Unlock()
			count[v]++
			fmt.Println(strings.TrimSpace(report))
			<-turns
		})
	}
	running.Wait()
	return count
}

// playApart gives a piece several tries. Real servers have their races, and lose more on a busy machine.
func playApart(p piece, command []string) (verdict, string) {
	for try := 1; ; try++ {
		cmd := exec.Command(command[0], slices.Concat(command[1:], []string{p.name})...)
		said, err := cmd.CombinedOutput()
		switch v := verdict(cmd.ProcessState.ExitCode()); {
		case v == passed && try > 1:
			return v, fmt.Sprintf("ok    %s (at try %d)", p.name, try)
		case v == passed:
			return v, "ok    " + p.name
		case v == notPlayable:
			return v, fmt.Sprintf("skip  %s: %s", p.name, said)
		case try == tries:
			return failed, fmt.Sprintf("FAIL  %s (%v)\n%s", p.name, err, said)
		}
	}
}
