//go:build js

package main

import (
	"context"
	"fmt"
	"sync"
	"syscall/js"

	"github.com/hack-pad/go-indexeddb/idb"
)

const (
	databaseName    = "slotlab"
	databaseVersion = 1
	textStore       = "texts"
)

// store keeps texts by name in IndexedDB. Without storage, nothing is found and nothing is kept.
type store struct {
	// changed is called after a result has been handed to the page.
	changed func()
	// opened is closed when requests may start, and last when the latest one is done.
	opened, last chan struct{}
}

func newStore() *store {
	opened := make(chan struct{})
	return &store{opened: opened, last: opened}
}

// open lets the requests start, once there is a page to show their results.
func (s *store) open(changed func()) {
	s.changed = changed
	close(s.opened)
}

// Load calls found, later, if there is a text of this name.
func (s *store) Load(name string, found func(text string)) {
	s.inTurn(func() {
		if text, err := read(name); err == nil && text != "" {
			found(text)
			s.changed()
		}
	})
}

// Update replaces a text by what change makes of it.
func (s *store) Update(name string, change func(text string) string) {
	s.inTurn(func() {
		if text, err := read(name); err == nil {
			_ = write(name, change(text))
		}
	})
}

// inTurn runs requests in order, on goroutines: waiting inside a JavaScript callback would deadlock.
func (s *store) inTurn(request func()) {
	before, done := s.last, make(chan struct{})
	s.last = done
	go func() {
		defer close(done)
		<-before
		request()
	}()
}

func read(name string) (string, error) {
	texts, err := begin(idb.TransactionReadOnly)
	if err != nil {
		return "", err
	}
	request, err := texts.Get(js.ValueOf(name))
	if err != nil {
		return "", err
	}
	text, err := request.Await(context.Background())
	if err != nil || text.Type() != js.TypeString {
		return "", err
	}
	return text.String(), nil
}

func write(name, text string) error {
	texts, err := begin(idb.TransactionReadWrite)
	if err != nil {
		return err
	}
	request, err := texts.PutKey(js.ValueOf(name), js.ValueOf(text))
	if err == nil {
		_, err = request.Await(context.Background())
	}
	return err
}

func begin(mode idb.TransactionMode) (*idb.ObjectStore, error) {
	db, err := database()
	if err != nil {
		return nil, err
	}
	transaction, err := db.Transaction(mode, textStore)
	if err != nil {
		return nil, err
	}
	return transaction.ObjectStore(textStore)
}

var database = sync.OnceValues(func() (db *idb.Database, err error) {
	defer func() {
		if denied := recover(); denied != nil { // idb.Global panics where storage is denied
			err = fmt.Errorf("no storage: %v", denied)
		}
	}()
	request, err := idb.Global().Open(context.Background(), databaseName, databaseVersion, upgrade)
	if err != nil {
		return nil, err
	}
	return request.Await(context.Background())
})

func upgrade(db *idb.Database, _, _ uint) error {
	_, err := db.CreateObjectStore(textStore, idb.ObjectStoreOptions{})
	return err
}
