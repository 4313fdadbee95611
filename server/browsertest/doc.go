// Package browsertest tests the built site as a user would use it: in Chromium, and its main flow in Firefox.
//
// The accessibility test needs axe-core: set AXE_CORE to the path of axe.min.js. To keep the
// screenshots that tests take, run
//
//	go test ./server/browsertest -args -shots DIR
package browsertest
