package cluster

import (
	"reflect"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/bus"
)

// withIDs replaces <a> to <f> by IDs.
func withIDs(text string) string {
	for _, digit := range "abcdef" {
		text = strings.ReplaceAll(text, "<"+string(digit)+">", strings.Repeat(string(digit), 40))
	}
	return text
}

// conf is frozen: every later release must still read it.
var conf = withIDs(`<a> 192.0.2.1:7000@17000,a.example,tls-port=0,nodename=alpha,shard-id=<f> myself,master - 0 0 1 connected 0-99 866 [5->-<b>] [7000-<-<b>]
<b> 2001:db8::2:7001@17001,,tls-port=7443,shard-id=<e> master,fail? - 1700000000001 1700000000000 7 disconnected 5461-16383
<c> :0@0,,tls-port=0,shard-id=<f> slave,fail,noaddr,nofailover <a> 0 0 1 disconnected
vars currentEpoch 9 lastVoteEpoch 8
`)

func TestConfRoundTrip(t *testing.T) {
	l, err := ParseListing(conf)
	if err != nil || l.checkConf() != nil {
		t.Fatal(err, l.checkConf())
	}
	if got := string(l.Conf()); got != conf {
		t.Errorf("got\n%s", got)
	}
	if b := l.Nodes[1]; b.IP != "2001:db8::2" || b.Port != 7001 || b.Flags != bus.Master|bus.PFail || b.Slots.Len() != 10923 {
		t.Errorf("got %+v", b)
	}
	if got, want := l.Myself().String(), withIDs("<a> 192.0.2.1:7000@17000,a.example myself,master - 0 0 1 connected 0-99 866 [5->-<b>] [7000-<-<b>]"); got != want {
		t.Errorf("got %s", got)
	}
	saved := "\ufeff" + strings.NewReplacer("\n", " \r\n\r\n", " ", " \t").Replace(conf)
	if again, err := ParseListing(saved); err != nil || !reflect.DeepEqual(again, l) {
		t.Errorf("as an editor might save it: got %v, %v", again, err)
	}
}

func TestOtherLayouts(t *testing.T) {
	for address, want := range map[string]bus.Node{
		":7000":             {Port: 7000, BusPort: 17000},
		"192.0.2.1:1@2":     {IP: "192.0.2.1", Port: 1, BusPort: 2},
		"h:1@2,,later=on":   {IP: "h", Port: 1, BusPort: 2},
		"h:1@2,,tcp-port=3": {IP: "h", Port: 3, BusPort: 2, TLSPort: 1},
	} {
		want.ID = withIDs("<a>")
		if e, err := ParseEntry(want.ID + " " + address + " master - 0 0 0 connected"); err != nil || e.Node != want {
			t.Errorf("%s: got %+v, %v", address, e.Node, err)
		}
	}
}

func TestBadListings(t *testing.T) {
	for _, test := range [][3]string{
		{"<b> 2001", "bbbb... 2001", `line 2: "bbbb..." is not an ID`},
		{"<b> 2001", "<a> 2001", "is listed twice"},
		{":7000@", ":70000@", `"70000" is not a valid port`},
		{"myself,master", "myself,primary", `unknown flag "primary"`},
		{" 866", " 16384", `"16384" is not a slot`},
		{" 866", " 9-1", `"9-1" is not a slot`},
		{" 866", " 99", "slot 99 is listed twice"},
		{" 866", " 6000", "slot 6000 has two owners"},
		{"[5->-", "[5-->", "is not the marker"},
		{" 7 disconnected 5461-16383", "", "line 2: a node's line has at least 8 fields"},
		{"myself,", "", "no line is marked myself"},
		{"master,fail?", "myself,master", "two lines are marked myself"},
		{"lastVoteEpoch 8", "lastVoteEpoch", "line 4"},
	} {
		l, err := ParseListing(strings.Replace(conf, withIDs(test[0]), withIDs(test[1]), 1))
		if err == nil {
			err = l.checkConf()
		}
		if err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%q for %q: got %v, want %s", test[1], test[0], err, test[2])
		}
	}
}

func FuzzParseListing(f *testing.F) {
	f.Add(conf)
	f.Add(withIDs("<a> :7000 myself,master - 0 0 0 connected\n"))
	f.Fuzz(func(t *testing.T, text string) {
		l, err := ParseListing(text)
		if err != nil {
			return
		}
		if again, err := ParseListing(string(l.Conf())); err != nil || string(again.Conf()) != string(l.Conf()) {
			t.Errorf("%q does not survive a round trip: %v", l.Conf(), err)
		}
	})
}
