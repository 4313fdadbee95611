package resp

import (
	"bytes"
	"math"
	"strconv"
)

// ParseInt reads an integer as strictly as Redis does: no plus sign, spaces, leading zeros or "-0".
func ParseInt[T Text](s T) (int64, bool) {
	if len(s) == 1 && s[0] == '0' {
		return 0, true
	}
	limit, i := uint64(math.MaxInt64), 0
	if len(s) > 0 && s[0] == '-' {
		limit, i = limit+1, 1
	}
	if i == len(s) || len(s)-i > 19 || s[i] == '0' {
		return 0, false
	}
	var n uint64
	for ; i < len(s); i++ {
		digit := s[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	if n > limit {
		return 0, false
	}
	if s[0] == '-' {
		return -int64(n), true
	}
	return int64(n), true
}

// AppendFloat appends a double as Redis prints one: the shortest digits that read back the same, with
// an exponent only where plain digits would be long.
func AppendFloat(dst []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	case f != 0 && f == math.Trunc(f) && math.Abs(f) <= 1<<62:
		return strconv.AppendInt(dst, int64(f), 10)
	}
	var scratch [32]byte
	mantissa, power, _ := bytes.Cut(strconv.AppendFloat(scratch[:0], math.Abs(f), 'e', -1, 64), []byte("e"))
	exponent, _ := strconv.Atoi(string(power))
	digits := max(1, len(mantissa)-1)
	zeros := exponent + 1 - digits // after the last digit; negative with a fraction
	if zeros >= 0 && zeros < 8 || zeros < 0 && (zeros > -7 || max(exponent, -exponent) < 4) {
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	if f < 0 {
		dst = append(dst, '-')
	}
	dst = append(append(dst, mantissa...), 'e', power[0])
	return strconv.AppendInt(dst, int64(max(exponent, -exponent)), 10)
}
