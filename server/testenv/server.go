package testenv

import (
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Server is a redis-server, or a `slotlab server`, in a folder of its own on a free loopback port.
type Server struct {
	Port int
	Addr string
	Dir  string

	t       testing.TB
	command []string
	process *exec.Cmd
}

// StartRedis starts Redis 8.8 with these extra flags.
func StartRedis(t testing.TB, flags ...string) *Server {
	t.Helper()
	return Start(t, []string{Redis(t, "redis-server")}, flags...)
}

// StartSlotlab starts `slotlab server` with these extra flags.
func StartSlotlab(t testing.TB, flags ...string) *Server {
	t.Helper()
	return Start(t, []string{Slotlab(t), "server"}, flags...)
}

// Start runs program as a server, waits until it listens, and kills it when the test ends.
func Start(t testing.TB, program []string, flags ...string) *Server {
	t.Helper()
	s := &Server{Port: FreePort(), Dir: t.TempDir(), t: t}
	s.Addr = "127.0.0.1:" + strconv.Itoa(s.Port)
	s.command = append(s.command, program...)
	s.command = append(s.command, "--port", strconv.Itoa(s.Port), "--bind", "127.0.0.1", "--save", "", "--logfile", "redis.log")
	s.command = append(s.command, flags...)
	t.Cleanup(s.Kill)
	s.Restart()
	return s
}

// Restart starts the server again in its folder, killing it first if it runs.
func (s *Server) Restart() {
	s.t.Helper()
	s.Kill()
	s.process = exec.Command(s.command[0], s.command[1:]...)
	s.process.Dir, s.process.Stderr = s.Dir, os.Stderr
	if err := s.process.Start(); err != nil {
		s.t.Fatal(err)
	}
	Eventually(s.t, s.Addr+" listens", func() bool {
		c, err := net.Dial("tcp", s.Addr)
		return err == nil && c.Close() == nil
	})
}

// Kill is kill -9.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill() // it may have ended by itself
		_ = s.process.Wait()
		s.process = nil
	}
}

// PID returns the running server's process ID.
func (s *Server) PID() int { return s.process.Process.Pid }

// Resident returns the bytes of memory that the server takes.
func (s *Server) Resident() int {
	s.t.Helper()
	out, _ := exec.Command(Program(s.t, "ps"), "-o", "rss=", "-p", strconv.Itoa(s.PID())).Output()
	kB, err := strconv.Atoi(strings.TrimSpace(string(out)))
	if err != nil {
		s.t.Fatal(err)
	}
	return kB << 10
}

// Log returns what the server has logged.
func (s *Server) Log() string {
	log, _ := os.ReadFile(filepath.Join(s.Dir, "redis.log"))
	return string(log)
}

// Field returns the value of one line of INFO or CLUSTER INFO, or "".
func Field(info, name string) string {
	_, rest, _ := strings.Cut("\n"+info, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

// FreePort returns a loopback port that is free, as is its bus port. Both lie below the range from
// which the system gives out ports for outgoing connections.
func FreePort() int { return FreePorts(1) }

// FreePorts returns the first of n such ports in a row.
func FreePorts(n int) int {
	for {
		first, found := 12000+rand.IntN(9000), 0
		for found < n && free(first+found) && free(first+found+10000) {
			found++
		}
		if found == n {
			return first
		}
	}
}

func free(port int) bool {
	l, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	return err == nil && l.Close() == nil
}

// Eventually polls until holds is true. Its limit only ends a hang: it asserts nothing about speed.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(90 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
