package starter

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/amiroll/amiroll/internal/scan"
)

func moduleBlock(found *scan.Result, source string) string {
	file := hclwrite.NewEmptyFile()
	root := file.Body()
	comment(root, "Written by amiroll scan. In observe mode amiroll only reports, and has no permission to change a stack or group.",
		"Check what each policy follows, choose its windows, and remove its mode once amiroll status looks right.")
	for _, gap := range found.Gaps {
		comment(root, "The scan could not see "+gap.Hides+".")
	}
	root.AppendNewline()
	providers := root.AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	providers.SetAttributeRaw("aws", tokensOf(map[string]any{"source": "hashicorp/aws"}))
	root.AppendNewline()
	provider := root.AppendNewBlock("provider", []string{"aws"}).Body()
	provider.SetAttributeValue("region", cty.StringVal(found.Region))
	provider.SetAttributeRaw("allowed_account_ids", tokensOf([]any{found.Account}))
	root.AppendNewline()

	var inputs map[string]any
	text, _ := json.Marshal(found.Proposal) // only strings, lists and maps
	_ = json.Unmarshal(text, &inputs)
	module := root.AppendNewBlock("module", []string{"amiroll"}).Body()
	module.SetAttributeValue("source", cty.StringVal(source))
	for _, name := range []string{"policies", "pass_roles", "also_writable"} {
		module.AppendNewline()
		module.SetAttributeRaw(name, tokensOf(inputs[name]))
	}
	return string(hclwrite.Format(file.Bytes()))
}

// comment takes only amiroll's own words.
func comment(body *hclwrite.Body, lines ...string) {
	for _, line := range lines {
		body.AppendUnstructuredTokens(hclwrite.Tokens{{Type: hclsyntax.TokenComment, Bytes: []byte("# " + line + "\n")}})
	}
}

// keyRanks puts a policy's keys in the order in which people read them.
var keyRanks = map[string]int{"mode": -3, "select": -2, "windows": -1, "overrides": 1}

// tokensOf writes a value that was read from JSON.
func tokensOf(value any) hclwrite.Tokens {
	switch value := value.(type) {
	case map[string]any:
		var attributes []hclwrite.ObjectAttrTokens
		for _, key := range slices.SortedFunc(maps.Keys(value), func(a, b string) int { return cmp.Or(keyRanks[a]-keyRanks[b], cmp.Compare(a, b)) }) {
			name := hclwrite.TokensForIdentifier(key)
			if !hclsyntax.ValidIdentifier(key) || slices.Contains([]string{"for", "null", "true", "false"}, key) {
				name = tokensOf(key)
			}
			attributes = append(attributes, hclwrite.ObjectAttrTokens{Name: name, Value: tokensOf(value[key])})
		}
		return hclwrite.TokensForObject(attributes)
	case []any:
		return listOf(value)
	case bool:
		return hclwrite.TokensForValue(cty.BoolVal(value))
	}
	text, _ := value.(string)
	return hclwrite.TokensForValue(cty.StringVal(text))
}

// listOf gives each of several items a line.
func listOf(items []any) hclwrite.Tokens {
	var elements []hclwrite.Tokens
	for _, item := range items {
		elements = append(elements, tokensOf(item))
	}
	if len(items) < 2 {
		return hclwrite.TokensForTuple(elements)
	}
	token := func(kind hclsyntax.TokenType, text string) *hclwrite.Token {
		return &hclwrite.Token{Type: kind, Bytes: []byte(text)}
	}
	tokens := hclwrite.Tokens{token(hclsyntax.TokenOBrack, "["), token(hclsyntax.TokenNewline, "\n")}
	for _, element := range elements {
		tokens = append(append(tokens, element...), token(hclsyntax.TokenComma, ","), token(hclsyntax.TokenNewline, "\n"))
	}
	return append(tokens, token(hclsyntax.TokenCBrack, "]"))
}
