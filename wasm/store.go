//go:build js

package main

import (
	"context"
	"fmt"
	"sync"
	"syscall/js"
	"time"

	"github.com/hack-pad/go-indexeddb/idb"

	"github.com/slotlab/slotlab/ui/browser"
)

const (
	databaseName    = "slotlab"
	databaseVersion = 1
	textStore       = "texts"
	// openPatience is how long the first frame waits for storage, which a browser may leave hanging.
	openPatience = 2 * time.Second
)

// store is a browser.Store in IndexedDB. Without storage, nothing is found and nothing is kept.
type store struct {
	// changed is called after a result has been handed to the page, and failed after an error.
	changed, failed func()
	// opened is closed when requests may start, and last when the latest one is done.
	opened, last chan struct{}
}

func newStore() *store {
	opened := make(chan struct{})
	return &store{changed: func() {}, opened: opened, last: opened}
}

// open lets the requests start, and waits for those that have been made.
func (s *store) open(failed func()) {
	s.failed = failed
	close(s.opened)
	select {
	case <-s.last:
	case <-time.After(openPatience):
	}
}

func (s *store) Load(name string, found func(text string)) {
	s.inTurn(idb.TransactionReadOnly, func(texts *idb.ObjectStore) error {
		text, err := read(texts, name)
		if text != "" {
			found(text)
			s.changed()
		}
		return err
	})
}

func (s *store) List(prefix string, done func([]browser.Text)) {
	s.inTurn(idb.TransactionReadOnly, func(texts *idb.ObjectStore) error {
		list, err := readAll(texts, prefix)
		done(list)
		s.changed()
		return err
	})
}

// Update reads and writes in one transaction. That stays active because Go runs a goroutine that a
// callback has woken before it returns to JavaScript.
func (s *store) Update(name string, change func(text string) string) {
	s.inTurn(idb.TransactionReadWrite, func(texts *idb.ObjectStore) error {
		text, err := read(texts, name)
		if err != nil {
			return err
		}
		return write(texts, name, change(text))
	})
}

// inTurn runs requests in order, on goroutines: waiting inside a JavaScript callback would deadlock.
func (s *store) inTurn(mode idb.TransactionMode, request func(*idb.ObjectStore) error) {
	before, done := s.last, make(chan struct{})
	s.last = done
	go func() {
		defer close(done)
		<-before
		texts, err := begin(mode)
		if err == nil {
			err = request(texts)
		}
		if err != nil {
			s.failed()
			s.changed()
		}
	}()
}

func read(texts *idb.ObjectStore, name string) (string, error) {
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

func readAll(texts *idb.ObjectStore, prefix string) (list []browser.Text, err error) {
	names, err := idb.NewKeyRangeBound(js.ValueOf(prefix), js.ValueOf(prefix+"\uffff"), false, false)
	if err != nil {
		return nil, err
	}
	request, err := texts.OpenCursorRange(names, idb.CursorNext)
	if err != nil {
		return nil, err
	}
	err = request.Iter(context.Background(), func(c *idb.CursorWithValue) error {
		name, _ := c.Key() // fails only if reading the value does
		text, err := c.Value()
		list = append(list, browser.Text{Name: name.String(), Text: text.String()})
		return err
	})
	return list, err
}

// write waits for the whole transaction, which is what fails when storage is full.
func write(texts *idb.ObjectStore, name, text string) error {
	transaction, err := texts.Transaction()
	if err == nil && text == "" {
		_, err = texts.Delete(js.ValueOf(name))
	} else if err == nil {
		_, err = texts.PutKey(js.ValueOf(name), js.ValueOf(text))
	}
	if err != nil {
		return err
	}
	return transaction.Await(context.Background())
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
		if denied := recover(); denied != nil { // Call panics with what JavaScript throws
			err = fmt.Errorf("no storage: %v", denied)
		}
	}()
	// Where storage is denied, even reading the property throws, and Get would not survive that.
	factory, _ := idb.WrapFactory(js.Global().Get("Reflect").Call("get", js.Global(), "indexedDB"))
	request, err := factory.Open(context.Background(), databaseName, databaseVersion, upgrade)
	if err != nil {
		return nil, err
	}
	return request.Await(context.Background())
})

func upgrade(db *idb.Database, _, _ uint) error {
	_, err := db.CreateObjectStore(textStore, idb.ObjectStoreOptions{})
	return err
}
