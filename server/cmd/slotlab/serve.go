//go:build !js

package main

import (
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/slotlab/slotlab/server/site"
)

func serveCommand(args []string) int {
	flags := newFlags("serve")
	addr := flags.String("addr", "127.0.0.1:8080", "the address to listen on")
	return withFlags(flags, args, 0, func() error { return serve(*addr) })
}

// serve returns only when it fails.
func serve(addr string) error {
	files, err := site.Embedded()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	fmt.Printf("The playground is at http://%s/\n", listener.Addr())
	server := http.Server{Handler: site.Handler(files), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
