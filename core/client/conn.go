package client

import (
	"bufio"
	"errors"
	"io"
	"time"

	"github.com/slotlab/slotlab/core/resp"
)

// ErrClosed is the end of a connection where a reply was due, in redis-cli's words.
var ErrClosed = errors.New("Server closed the connection") //nolint:staticcheck // printed as it is

// ReplyError is an error reply, such as "MOVED 12182 127.0.0.1:7002". The connection is still good.
type ReplyError string

func (e ReplyError) Error() string { return string(e) }

// Conn is a connection to one server. After any error but a ReplyError it can only be closed.
type Conn struct {
	stream  Stream
	in      *bufio.Reader
	out     []byte
	timeout time.Duration
}

// Dial connects to host:port. A timeout of zero waits as long as the system does.
func Dial(env Env, addr string, timeout time.Duration) (*Conn, error) {
	stream, err := env.Dial(addr, timeout)
	if err != nil {
		return nil, err
	}
	return &Conn{stream: stream, in: bufio.NewReader(stream)}, nil
}

// Close ends the connection. It does nothing on a nil Conn.
func (c *Conn) Close() {
	if c != nil {
		_ = c.stream.Close() // nothing is left to be lost
	}
}

// SetTimeout bounds each later wait for the server. Zero means no bound.
func (c *Conn) SetTimeout(d time.Duration) {
	c.timeout = d
	c.stream.SetTimeout(d)
}

// Send queues a command. It leaves with the next Flush or Receive, so several make a pipeline.
func (c *Conn) Send(args ...string) { c.out = resp.AppendCommand(c.out, args...) }

// SendRaw queues bytes as they are.
func (c *Conn) SendRaw(data []byte) { c.out = append(c.out, data...) }

// Flush writes what is queued.
func (c *Conn) Flush() error {
	if len(c.out) == 0 {
		return nil
	}
	_, err := c.stream.Write(c.out)
	c.out = c.out[:0]
	return err
}

// Receive flushes, then waits for the next reply. An error reply is a value like any other.
func (c *Conn) Receive() (resp.Value, error) {
	if err := c.Flush(); err != nil {
		return resp.Value{}, err
	}
	reply, err := resp.Read(c.in)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrClosed
	}
	return reply, err
}

// Ready waits up to d for something to Receive, be it a reply or the end of the connection.
func (c *Conn) Ready(d time.Duration) bool {
	c.stream.SetTimeout(d)
	defer c.stream.SetTimeout(c.timeout)
	_, err := c.in.Peek(1)
	return !errors.Is(err, ErrTimeout)
}

// Result is Receive with an error reply turned into a ReplyError.
func (c *Conn) Result() (resp.Value, error) {
	reply, err := c.Receive()
	if reply.Kind == resp.Error {
		err = ReplyError(reply.Text)
	}
	return reply, err
}

// Do sends one command and returns its Result.
func (c *Conn) Do(args ...string) (resp.Value, error) {
	c.Send(args...)
	return c.Result()
}

// Pipeline sends the commands together and returns all their replies, error replies among them.
func (c *Conn) Pipeline(commands ...[]string) ([]resp.Value, error) {
	for _, args := range commands {
		c.Send(args...)
	}
	replies := make([]resp.Value, len(commands))
	for i := range replies {
		var err error
		if replies[i], err = c.Receive(); err != nil {
			return nil, err
		}
	}
	return replies, nil
}

// Login is what a client proves itself with. The zero value sends nothing.
type Login struct{ User, Password string }

// Authenticate sends AUTH if there is a password.
func (c *Conn) Authenticate(login Login) (err error) {
	switch {
	case login.Password == "":
	case login.User == "":
		_, err = c.Do("AUTH", login.Password)
	default:
		_, err = c.Do("AUTH", login.User, login.Password)
	}
	return err
}

// Refused reports whether err is the server's answer, as opposed to a broken connection.
func Refused(err error) bool {
	_, ok := errors.AsType[ReplyError](err)
	return ok
}
