package resp

import (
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

// AppendFloat appends a double as Redis prints one: digits that read back the same, with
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
	if math.Signbit(f) {
		dst = append(dst, '-')
	}
	if f == 0 {
		return append(dst, '0')
	}
	n, zeros := decimal(math.Abs(f)) // zeros follow the last digit; negative with a fraction
	digits := strconv.AppendUint(make([]byte, 0, 20), n, 10)
	exponent := zeros + len(digits) - 1
	switch {
	case zeros >= 8 || zeros <= -7 && max(exponent, -exponent) >= 4:
		return appendScientific(dst, digits, exponent)
	case zeros >= 0:
		return append(append(dst, digits...), "0000000"[:zeros]...)
	case exponent < 0:
		return append(append(dst, "0.00000"[:1-exponent]...), digits...)
	}
	return append(append(append(dst, digits[:exponent+1]...), '.'), digits[exponent+1:]...)
}

func appendScientific(dst, digits []byte, exponent int) []byte {
	if dst = append(dst, digits[0]); len(digits) > 1 {
		dst = append(append(dst, '.'), digits[1:]...)
	}
	if dst = append(dst, 'e'); exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}
