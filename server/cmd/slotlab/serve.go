package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/slotlab/slotlab/server/site"
)

func serveCommand(args []string) int {
	flags := pflag.NewFlagSet("slotlab serve", pflag.ExitOnError)
	addr := flags.String("addr", "127.0.0.1:8080", "the address to listen on")
	_ = flags.Parse(args) // exits on an error
	if flags.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "slotlab serve: unexpected argument %q; to choose an address, use --addr\n", flags.Arg(0))
		return 2
	}
	fmt.Fprintln(os.Stderr, "slotlab serve:", serve(*addr))
	return 1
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
