package longdouble

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/core/rng"
)

func TestSums(t *testing.T) {
	for sum, want := range map[string]string{
		"0.1 0.2": "0.3", "10.5 -10.5": "0", "-1e-30 0": "0", "0 -.5": "-0.5", "5.0e3 2.0E2": "5200", "0x1.8p1 +0X10": "19",
		"1. 0e99999999999999999999": "1", "18446744073709551615 2": "18446744073709551616", "18446744073709551615 4": "18446744073709551620",
		"1e-4000 0": "0", "0 1e-3": "0.001",
	} {
		a, b, _ := strings.Cut(sum, " ")
		if got := parse(t, a).Add(parse(t, b)).Text(); string(got) != want {
			t.Errorf("%s: got %s, want %s", sum, got, want)
		}
	}
	for _, sum := range [][2]string{{"1e4932", "1e4932"}, {"inf", "-Infinity"}, {"0", "+inf"}} {
		if !parse(t, sum[0]).Add(parse(t, sum[1])).IsInf() {
			t.Errorf("the sum of %v is finite", sum)
		}
	}
}

func TestWhatIsNoNumber(t *testing.T) {
	for text := range strings.SplitSeq("|.|-|--1|+-1| 1|1 |1e|e1|1e1.5|1.2.3|1p3|0x|0x1g|1_0|1e1_0|nan|1e4933|1e-4960|1e99999999999|"+strings.Repeat("0", maxText+1), "|") {
		if f, ok := Parse(text); ok {
			t.Errorf("%.20q was read as %v", text, f)
		}
	}
}

func TestAgreesWithExactArithmetic(t *testing.T) {
	r := rng.Stream(1, "test")
	draw := func(reach int) (string, *big.Float) {
		text := fmt.Sprintf("%d.%de%d", r.Int64()>>r.IntN(64)-r.Int64N(9), r.Uint64()>>r.IntN(65), r.IntN(2*reach)-reach)
		exact, _ := new(big.Rat).SetString(text)
		return text, new(big.Float).SetPrec(64).SetRat(exact)
	}
	for i := range 5000 {
		reach := 1 + i%30
		if i%100 == 0 {
			reach = 4900
		}
		a, x := draw(reach)
		b, y := draw(reach)
		want := strings.TrimSuffix(strings.TrimRight(x.Add(x, y).Text('f', 17), "0"), ".")
		if got := string(parse(t, a).Add(parse(t, b)).Text()); got != want && got+want != "0-0" {
			t.Fatalf("%s + %s: got %s, want %s", a, b, got, want)
		}
	}
}

func parse(t *testing.T, text string) Float {
	t.Helper()
	f, ok := Parse(text)
	if !ok {
		t.Fatalf("%s was refused", text)
	}
	return f
}
