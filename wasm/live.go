//go:build js

package main

import (
	"encoding/json"
	"errors"
	"strings"
	"syscall/js"

	"github.com/slotlab/slotlab/core/node"
	"github.com/slotlab/slotlab/core/view"
	"github.com/slotlab/slotlab/ui"
	"github.com/slotlab/slotlab/ui/app"
	"github.com/slotlab/slotlab/ui/live"
	"github.com/slotlab/slotlab/wasm/engine"
)

const (
	statusUnauthorized = 401
	pollTimeoutMs      = 30_000
)

// newPage returns the live view if the address has a token for one, and otherwise the playground. A page
// cannot change its engine, so another token loads it anew.
func newPage(b realBrowser) *app.App {
	token, isLive := liveToken()
	window.Call("addEventListener", "hashchange", js.FuncOf(func(js.Value, []js.Value) any {
		if next, nextIsLive := liveToken(); next != token || nextIsLive != isLive {
			location.Call("reload")
		}
		return nil
	}))
	if isLive {
		return ui.NewLive(live.Connect(b.post(token), node.Commands().All()), b)
	}
	return ui.New(engine.Start, b)
}

func liveToken() (token string, ok bool) {
	return app.Fragment(strings.TrimPrefix(location.Get("hash").String(), "#")).Part("live")
}

func (b realBrowser) post(token string) live.Post {
	// A poll calls for no repaint of its own: the page asks for every frame anyway.
	b = realBrowser{&store{changed: func() {}}}
	return func(poll *view.Poll, done func(*view.Frame, error)) {
		body, _ := json.Marshal(poll) // it is plain data
		request := map[string]any{
			"method": "POST", "body": string(body), "headers": map[string]any{view.TokenHeader: token},
			"signal": window.Get("AbortSignal").Call("timeout", pollTimeoutMs),
		}
		b.await(window.Call("fetch", "live", request), func(response js.Value, err error) {
			switch {
			case err != nil:
				done(nil, err)
			case response.Get("status").Int() == statusUnauthorized:
				done(nil, live.ErrRefused)
			default:
				b.await(response.Call("text"), func(text js.Value, err error) { done(readFrame(text.String(), err)) })
			}
		})
	}
}

func readFrame(text string, err error) (*view.Frame, error) {
	frame := new(view.Frame)
	if err = errors.Join(err, json.Unmarshal([]byte(text), frame)); err == nil && frame.World == nil {
		err = errors.New("the answer is not a frame")
	}
	return frame, err
}
