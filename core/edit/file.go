// Package edit applies an editor's text edits to a file's bytes, and compares texts. It touches no disk.
package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"deskbridge/core/position"
)

// File is some bytes and the text that they stand for.
type File struct {
	Bytes []byte
	// Text has the file's own line ends and no byte order mark. U+FFFD stands for bytes that have no meaning.
	Text *position.Text

	encoding encoding.Encoding
	markSize int
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	byteOrderMarks = map[string]encoding.Encoding{"\xEF\xBB\xBF": unicode.UTF8, "\xFF\xFE": utf16LE, "\xFE\xFF": utf16BE}
)

// Decode reads content in an encoding that is named as in the `files.encoding` setting. A byte order mark overrules it.
func Decode(content []byte, encodingName string) (File, error) {
	for mark, marked := range byteOrderMarks {
		if bytes.HasPrefix(content, []byte(mark)) {
			return File{encoding: marked, markSize: len(mark)}.with(content)
		}
	}
	named := encodingNamed(encodingName)
	if named == nil {
		return File{}, fmt.Errorf("is in the encoding %s, which Deskbridge cannot write", encodingName)
	}
	return File{encoding: named}.with(content)
}

// with is other content in the same encoding.
func (f File) with(content []byte) (File, error) {
	decoded, err := f.encoding.NewDecoder().Bytes(content[f.markSize:])
	f.Bytes, f.Text = content, position.NewText(string(decoded))
	return f, err
}

// encodingAliases are the editor's names that do not follow from the library's.
var encodingAliases = map[string]encoding.Encoding{
	"utf8": unicode.UTF8, "utf8bom": unicode.UTF8, "utf16le": utf16LE, "utf16be": utf16BE,
	"macroman": charmap.Macintosh, "gb2312": simplifiedchinese.GBK, "cp950": traditionalchinese.Big5, "big5hkscs": traditionalchinese.Big5,
}

func encodingNamed(name string) encoding.Encoding {
	abbreviate := strings.NewReplacer("IBM Code Page ", "cp", " ", "", "-", "")
	// None of these has shift states, so each stretch of a file can be encoded by itself.
	stateless := slices.Concat(charmap.All, []encoding.Encoding{
		japanese.ShiftJIS, japanese.EUCJP, korean.EUCKR, simplifiedchinese.GBK, simplifiedchinese.GB18030,
	})
	for _, known := range stateless {
		if strings.EqualFold(abbreviate.Replace(fmt.Sprint(known)), name) {
			return known
		}
	}
	return encodingAliases[name]
}

// lineEnd is the one that most lines have.
func (f File) lineEnd() string {
	text := f.Text.String()
	crlf := strings.Count(text, "\r\n")
	lf, cr := strings.Count(text, "\n")-crlf, strings.Count(text, "\r")-crlf
	switch max(lf, crlf, cr) {
	case lf:
		return "\n"
	case crlf:
		return "\r\n"
	}
	return "\r"
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithLF gives text with LF for every line end.
func WithLF(text string) string { return lineEnds.Replace(text) }
