package live

import (
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"

	"github.com/slotlab/slotlab/core/view"
)

const maxPollBytes = 4 << 20

// Handler serves the site at addr, and the session at POST /live for a page that has the token.
func (s *Session) Handler(site http.Handler, addr, token string) http.Handler {
	_, port, _ := net.SplitHostPort(addr)
	mux := http.NewServeMux()
	mux.Handle("GET /", site)
	mux.HandleFunc("POST /live", func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
			http.Error(w, "another website may not drive this cluster", http.StatusForbidden)
		} else if subtle.ConstantTimeCompare([]byte(r.Header.Get(view.TokenHeader)), []byte(token)) != 1 {
			http.Error(w, "open the URL that `slotlab up --ui` printed: it holds the token", http.StatusUnauthorized)
		} else {
			s.servePoll(w, r)
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A website can point a name of its own at this address, and would then count as the same origin.
		if r.Host != addr && r.Host != "localhost:"+port {
			http.Error(w, "this server answers only to "+addr, http.StatusForbidden)
			return
		}
		w.Header().Set("X-Frame-Options", "DENY")
		mux.ServeHTTP(w, r)
	})
}

func (s *Session) servePoll(w http.ResponseWriter, r *http.Request) {
	var poll view.Poll
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxPollBytes)).Decode(&poll); err != nil || len(poll.Queries) > view.MaxQueries {
		http.Error(w, "this is not a poll, or too large a one", http.StatusBadRequest)
		return
	}
	frame := s.poll(&poll)
	if frame == nil {
		http.Error(w, "the cluster has stopped", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(frame) // the page may have gone
}
