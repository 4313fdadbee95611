package resp

import (
	"math"
	"math/bits"
	"strconv"
	"sync"

	"github.com/slotlab/slotlab/core/longdouble"
)

// Redis prints doubles with Grisu2 (Loitsch, 2010). Its digits always read back as the same number,
// but now and then they are not the shortest that do, so strconv's would differ from them.

// scale is a power of ten as 64 bits of a binary fraction: 10^decimal ≈ fraction × 2^binary.
type scale struct {
	fraction        uint64
	binary, decimal int
}

const firstScale, scaleStep = -348, 8

var scales = sync.OnceValue(func() (table [87]scale) {
	for i := range table {
		decimal := firstScale + i*scaleStep
		power, _ := longdouble.Parse("1e" + strconv.Itoa(decimal))
		table[i] = scale{power.Mantissa, power.Exponent, decimal}
	}
	return table
})

// scaleFor picks the power that leaves a number of this binary exponent 32 to 60 bits after its point.
func scaleFor(exponent int) (s scale, point int) {
	for i := (int(float64(-exponent-87)*(math.Ln2/math.Ln10)) - firstScale) / scaleStep; ; {
		s = scales()[i]
		switch point = -(exponent + s.binary + 64); {
		case point > 60:
			i++
		case point < 32:
			i--
		default:
			return s, point
		}
	}
}

func (s scale) times(n uint64) uint64 {
	high, low := bits.Mul64(n, s.fraction)
	return high + low>>63
}

// neighbourhood returns a positive double and the bounds of what rounds to it, all times 2^exponent.
func neighbourhood(f float64) (low, exact, high uint64, exponent int) {
	const hidden = 1 << 52
	mantissa, biased := math.Float64bits(f)%hidden, int(math.Float64bits(f)>>52)
	if biased != 0 {
		mantissa += hidden
	}
	shift := bits.LeadingZeros64(mantissa)
	exact, half := mantissa<<shift, uint64(1)<<(shift-1)
	if low = exact - half; mantissa == hidden {
		low += half / 2
	}
	return low, exact, exact + half, max(biased, 1) - 1075 - shift
}

// decimal returns digits and a power of ten whose product reads back as f, which is positive.
func decimal(f float64) (digits uint64, power int) {
	low, exact, high, exponent := neighbourhood(f)
	s, point := scaleFor(exponent)
	low, exact, high = s.times(low)+1, s.times(exact), s.times(high)-1
	// Digits are taken from the upper bound until what is left of it fits in the slack.
	slack, excess, one := high-low, high-exact, uint64(1)<<point
	digits, power = high>>point, -s.decimal
	rest, unit := high%one, one
	if rest <= slack {
		for ; rest+digits%10*unit <= slack; digits, unit, power = digits/10, unit*10, power+1 {
			rest += digits % 10 * unit
		}
	} else {
		for ; rest >= slack; slack, excess, power = slack*10, excess*10, power-1 {
			digits, rest = digits*10+rest*10>>point, rest*10%one
		}
	}
	for rest < excess && slack-rest >= unit && (rest+unit < excess || excess-rest > rest+unit-excess) {
		digits, rest = digits-1, rest+unit
	}
	return digits, power
}
