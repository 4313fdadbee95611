package slot

import (
	"slices"
	"testing"
)

func TestOf(t *testing.T) {
	for key, want := range map[string]Slot{
		"": 0, "foo": 12182, "123456789": 12739, "ключ": 10303, "user:{42}:profile": 8000,
		"foo{bar}{zap}": 5061, "foo{}{bar}": 8363, "foo{{bar}}zap": 4015, "{bar": 4015, "{}": 15257,
	} {
		if got := Of(key); got != want || Of([]byte(key)) != want {
			t.Errorf("Of(%q) = %d, want %d", key, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	if got, want := Split(3), []Range{{0, 5460}, {5461, 10922}, {10923, 16383}}; !slices.Equal(got, want) {
		t.Errorf("Split(3) = %v, want %v", got, want)
	}
	for n := 1; n <= 1000; n++ {
		total := 0
		for _, r := range Split(n) {
			total += r.Len()
		}
		if total != Count {
			t.Errorf("Split(%d) deals %d slots", n, total)
		}
	}
}

func TestRangesRoundTrip(t *testing.T) {
	want := []Range{{0, 0}, {2, 63}, {65, 128}, {866, 866}, {16000, 16383}}
	set := SetOf(want...)
	if got := set.Ranges(); !slices.Equal(got, want) {
		t.Errorf("Ranges = %v, want %v", got, want)
	}
	if got := len(slices.Collect(set.All())); got != 512 || set.Len() != 512 {
		t.Errorf("All yields %d slots and Len is %d, want 512", got, set.Len())
	}
}
