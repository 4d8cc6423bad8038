package urlcheck

// A class is a set of the places where a byte may stand unencoded.
type class uint8

const (
	inScheme    class = 1 << iota
	inName            // RFC 3986 reg-name
	inLowerName       // the same, without upper case
	inUserinfo
	inPath
	inQuery // and in a fragment
	unreserved
	inComponent // what encodeURIComponent leaves
)

// The sets of RFC 3986, each within the one before.
const (
	qry = inQuery
	pth = qry | inPath
	usr = pth | inUserinfo
	sub = usr | inName | inLowerName
	mrk = sub | inComponent
	unr = mrk | unreserved
	low = unr | inScheme
	upp = low &^ inLowerName
)

var classes = [256]class{
	'?': qry, '/': pth, '@': pth, ':': usr,
	'$': sub, '&': sub, ',': sub, ';': sub, '=': sub, '+': sub | inScheme,
	'!': mrk, '\'': mrk, '(': mrk, ')': mrk, '*': mrk,
	'_': unr, '~': unr, '-': low, '.': low,
	'0': low, low, low, low, low, low, low, low, low, low,
	'A': upp, upp, upp, upp, upp, upp, upp, upp, upp, upp, upp, upp, upp,
	'N': upp, upp, upp, upp, upp, upp, upp, upp, upp, upp, upp, upp, upp,
	'a': low, low, low, low, low, low, low, low, low, low, low, low, low,
	'n': low, low, low, low, low, low, low, low, low, low, low, low, low,
}

func (k class) has(c byte) bool { return classes[c]&k != 0 }

// skip returns the offset of the first byte at or after i that is not in k,
// which must be a single class.
func (k class) skip(s string, i int) int {
	t := &classes
	for ; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		if k&t[b[0]]&t[b[1]]&t[b[2]]&t[b[3]]&t[b[4]]&t[b[5]]&t[b[6]]&t[b[7]] == 0 {
			break
		}
	}
	for i < len(s) && k.has(s[i]) {
		i++
	}
	return i
}

// skipEncoded is skip that also passes valid escapes.
func (k class) skipEncoded(s string, i int) int {
	for {
		if i = k.skip(s, i); !isEscape(s, i) {
			return i
		}
		for i += 3; isEscape(s, i); {
			i += 3
		}
	}
}

const asciiSpace = "\t\n\f\r "

func isSpace(c byte) bool  { return c == ' ' || c == '\f' || isBreak(c) }
func isBreak(c byte) bool  { return c == '\t' || c == '\n' || c == '\r' }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isSlash(c byte) bool  { return c == '/' || c == '\\' }

// unhex returns the value of a hex digit.
func unhex(c byte) byte { return c&0xf + 9*(c>>6) }

// skipDigits returns the offset of the first non-digit at or after i.
func skipDigits(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

func allDigits(s string) bool { return s != "" && skipDigits(s, 0) == len(s) }
