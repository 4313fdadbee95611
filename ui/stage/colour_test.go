package stage

import (
	"math"
	"regexp"
	"strconv"
	"testing"
)

// Shard colours are text on a card, and the ground under a card-coloured letter.
func TestShardColoursHaveContrast(t *testing.T) {
	const levelAA = 4.5
	pairs := regexp.MustCompile(`--shard: light-dark\(#(\w+), #(\w+)\)`).FindAllStringSubmatch(styles, -1)
	if len(pairs) != shardColours {
		t.Fatalf("the sheet has %d shard colours", len(pairs))
	}
	for _, pair := range pairs {
		light, dark := luminance("ffffff")/luminance(pair[1]), luminance(pair[2])/luminance("161d27")
		if min(light, dark) < levelAA {
			t.Errorf("%s has contrast %.1f and %.1f", pair[0], light, dark)
		}
	}
}

// luminance is WCAG's, with its allowance for flare.
func luminance(hex string) float64 {
	sum := 0.05
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		channel, _ := strconv.ParseUint(hex[2*i:2*i+2], 16, 8)
		sum += weight * math.Pow((float64(channel)/255+0.055)/1.055, 2.4)
	}
	return sum
}
