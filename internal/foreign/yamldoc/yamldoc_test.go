package yamldoc

import (
	"fmt"
	"strings"
	"testing"
)

func read(text string) string {
	data, err := Text(strings.NewReader(text))
	if err != nil {
		return Describe("f", err)
	}
	doc, err := Parse(data)
	if err != nil {
		return Describe("f", err)
	}
	return string(JSON(doc.Fields))
}

func aliasBomb(item string) string {
	text := "k0: &k0 {a: lol}\n"
	for i := 1; i < 70; i++ {
		alias := fmt.Sprintf("*k%d", i-1)
		text += fmt.Sprintf("k%d: &k%[1]d "+item+"\n", i, alias)
	}
	return text
}

func TestDocuments(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"scalars as typed": {"a: 3.10\nb: 007\nc: '1'\nd: true\ne: ~\nf: 2026-01-02\ng: 1.\n", `{"a":3.10,"b":"007","c":"1","d":true,"e":null,"f":"2026-01-02","g":"1."}`},
		"BOM and CRLF":     {"\ufeffa: |\r\n  x\r\n  y\r\n", `{"a":"x\ny\n"}`},
		"UTF-16":           {"\xff\xfea\x00:\x00 \x00\xe9\x00", `{"a":"é"}`},
		"merge":            {"a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\n", `"b":{"y":3,"x":1}`},
		"empty documents":  {"---\na: 1\n---\n", `{"a":1}`},
		"two documents":    {"a: 1\n---\nb: 2\n", "f:2: has a second YAML document"},
		"key twice":        {"a: 1\nb: 2\nA: 3\n", `f:3: has the key "A" a second time, after line 1`},
		"list as key":      {"? [a]\n: 1\n", "f:1: has a key that is not text"},
		"Latin-1":          {"a: 1\nb: caf\xe9\n", "f:2: is not UTF-8 text"},
		"syntax":           {"a: 1\nb: - c\n", "f:2: is not valid YAML"},
		"alias in itself":  {"a: &a [*a]\n", "f:1: has an alias inside"},
		"alias bomb":       {aliasBomb("[%[2]s, %[2]s]"), "16 MiB once its aliases"},
		"merge bomb":       {aliasBomb("{<<: [%[2]s, %[2]s]}"), "16 MiB once its aliases"},
		"deep":             {"a: " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000), "nested deeper than the limit"},
		"dense":            {"a: [" + strings.Repeat("a,", 1<<20) + "]", "f: has more than the limit"},
		"code fence":       {"```yaml\na: 1\n```\n", "f:1: is not valid YAML (it has a Markdown code fence)"},
		"tab":              {"a:\n\tb: 1\n", "f:2: is not valid YAML (it is indented with a tab"},
		"no-break space":   {"a: 1\nb:\u00a02\nc: 3\n", "f:2: is not valid YAML (it has a no-break space"},
		"long":             {strings.Repeat("#", 16<<20+1), "f: is longer than the limit"},
	} {
		if got := read(c.text); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.200s, want %s", name, got, c.want)
		}
	}
}
