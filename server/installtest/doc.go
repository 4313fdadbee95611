// Package installtest checks the two ways to install slotlab. It has only tests.
package installtest
