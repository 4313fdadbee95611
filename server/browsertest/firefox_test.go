//go:build !js

package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/slotlab/slotlab/server/testenv"
)

func TestTheMainFlowInFirefox(t *testing.T) {
	p, site := newFirefoxTab(t), serveSite(t)
	p.open(site)
	p.expect("SET foo bar", "-> Redirected to slot [12182] located at 127.0.0.1:7002\nOK")
	p.waitFor(stageBox, "MOVED")
	p.shoot("firefox-moved")
	p.click("button", "Pause") // so that the run is short, however slow the machine
	p.choose("Auto speed", "100× faster")
	p.click(node("7002"), "")
	p.click(".menu button", "Crash")
	p.run("lab wait master 7005; lab wait ok")
	p.expect("redis-cli -c -p 7000 GET foo", `"bar"`)
	fragment := p.share()
	p.shoot("firefox-share")

	p.stored("7000 GET foo")
	p.open(site + "?again")
	p.waitFor(output, "7000 GET foo\n\"bar\"")

	p.open(serveSite(t) + fragment)
	p.waitFor(".app:not(.opening) "+output, "7000 GET foo\n\"bar\"")
	if p.has(".banner") {
		t.Errorf("the link opens with %q", p.text(".banner"))
	}
	p.shoot("firefox-link")

	p.follow("course")
	p.click("button", "Begin: Why shard")
	p.begin("Copies add no room")
	p.workStep()
	p.shoot("firefox-lesson")
	p.click(onward+`[data-primary]`, "Next")
	p.begin("Which node gets a key?")
}

// firefoxPrefs keep Firefox on loopback: it resolves no name, and sends all else to a proxy that refuses it.
const firefoxPrefs = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]s);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]s);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// firefox is a driver that speaks Marionette, Firefox's own protocol: JSON after its length and a colon.
type firefox struct {
	conn    net.Conn
	replies *bufio.Reader
}

func newFirefoxTab(t *testing.T) *tab {
	program, profile := testenv.Program(t, "firefox-esr", "firefox"), t.TempDir()
	p, f := &tab{TB: t}, new(firefox)
	proxy, err := url.Parse(serve(t, http.NotFoundHandler()))
	p.check(err)
	p.check(os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPrefs, proxy.Port()), 0o644))
	cmd := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_HEADLESS_WIDTH=1440", "MOZ_HEADLESS_HEIGHT=1000", "MOZ_CRASHREPORTER_DISABLE=1")
	// Its helpers hold this pipe too, so Wait lasts until none can write to the profile.
	cmd.Stderr, cmd.WaitDelay = io.Discard, patience
	p.check(cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it was killed
	})
	for limit := time.Now().Add(patience); f.conn == nil; time.Sleep(50 * time.Millisecond) {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			f.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		if time.Now().After(limit) {
			t.Fatal("Firefox does not listen")
		}
	}
	t.Cleanup(func() { _ = f.conn.Close() })
	f.replies, p.driver = bufio.NewReader(f.conn), f
	p.check(f.receive(new(object))) // its greeting
	p.check(f.call("NewSession", object{}, nil))
	p.check(f.call("SetWindowRect", object{"width": 1440, "height": 1000}, nil))
	return p
}

type object = map[string]any

func (f *firefox) receive(message any) error {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return err
	}
	return json.NewDecoder(io.LimitReader(f.replies, int64(length))).Decode(message)
}

// call runs a WebDriver command, and decodes its value into result.
func (f *firefox) call(command string, params object, result any) error {
	const request, id = 0, 1
	text, _ := json.Marshal([]any{request, id, "WebDriver:" + command, params}) // of strings and numbers
	_ = f.conn.SetDeadline(time.Now().Add(patience))                            // the write reports a closed connection
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(text), text); err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	if err := f.receive(&[]any{nil, nil, &failure, &struct{ Value any }{result}}); err != nil || failure.Error == "" {
		return err
	}
	return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
}

func (f *firefox) navigate(to string) error { return f.call("Navigate", object{"url": to}, nil) }

func (f *firefox) evaluate(script string, result any) error {
	return f.call("ExecuteScript", object{"script": "return eval(arguments[0])", "args": []string{script}}, result)
}

func (f *firefox) act(device string, actions ...object) error {
	return f.call("PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) clickAt(x, y float64) error {
	return f.act("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y), "duration": 0},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) typeLine(line string) error {
	const enter = "\uE007"
	var keys []object
	for _, key := range line + enter {
		keys = append(keys, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.act("key", keys...)
}

func (f *firefox) screenshot() (png []byte, err error) {
	err = f.call("TakeScreenshot", object{"full": false}, &png)
	return png, err
}
