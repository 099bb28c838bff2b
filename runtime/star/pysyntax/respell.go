package pysyntax

import "slices"

var comparisons = []string{"==", "!=", "<", ">", "<=", ">=", "in", "not in", "is", "is not"}

// inOperand lists the operators that bind more tightly than a comparison.
var inOperand = []string{".", "+", "-", "*", "/", "//", "%", "**", "~", "|", "^", "&", "<<", ">>"}

func respell(tokens []*token) []*token { return respellItems(tokens, false) }

// respellItems respells the expressions in a statement or between two brackets.
// The parser takes stars in a list of arguments, so those stay.
func respellItems(tokens []*token, arguments bool) []*token {
	tokens = joinWords(tokens, arguments)
	out := make([]*token, 0, len(tokens))
	var comparing, inLoopVariables, inParameters bool
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		afterOperand := len(out) > 0 && out[len(out)-1].endsOperand()
		switch {
		case t.kind == group:
			out = append(out, respellGroup(t, afterOperand)...)
		case t.kind == text:
			end := i + 1
			for end < len(tokens) && tokens[end].kind == text {
				end++
			}
			out, i = append(out, concatenate(tokens[i:end])...), end-1
		case t.kind != operator:
			out = append(out, t)
		case leftOut[t.text] != "":
			refuse(t.at, t.text+" is not available", leftOut[t.text])
		case t.is("**") && afterOperand: // x.$power(y) binds as tightly as it must.
			end := i + 1 + exponentLength(tokens[i+1:])
			out, i = append(append(out, op(".", t.at)), call(markPower, t.at, nested(t, tokens[i+1:end])...)...), end-1
		case t.is(":="):
			end := i + 1 + find(tokens[i+1:], ",", "for", ":=")
			out, i = append(append(out, op(".", t.at)), call(markWalrus, t.at, respell(tokens[i+1:end])...)...), end-1
		case t.is("*") && !afterOperand && !arguments && !inParameters:
			out = append(out, standIn(markStar, t.at), op(",", t.at))
		case t.is("**") && !arguments && !inParameters:
			out = append(out, standIn(markStar, t.at), op(":", t.at))
		case t.is("in") && inLoopVariables:
			out, inLoopVariables = append(out, t), false
		case t.is(comparisons...):
			out, comparing = append(out, comparison(t, comparing)), true
		default:
			out = append(out, t)
			comparing = comparing && t.is(inOperand...)
			inLoopVariables = inLoopVariables || t.is("for")
			inParameters = t.is("lambda") || inParameters && !t.is(":")
		}
	}
	return out
}

// nested respells an exponent, which may hold more powers.
func nested(power *token, exponent []*token) []*token {
	if len(exponent) > 10*maxNesting {
		refuse(power.at, "the exponent is too long", "")
	}
	return respell(exponent)
}

// joinWords makes one token of "is not" and of "not in", and a name of a keyword in x.from or f(from=…).
func joinWords(tokens []*token, arguments bool) []*token {
	out := make([]*token, 0, len(tokens))
	for i := 0; i < len(tokens); i++ {
		t, next := tokens[i], &token{}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch {
		case t.kind == name && t.text == "load", t.is(keywords...) && (i > 0 && tokens[i-1].is(".") || arguments && next.is("=")):
			t = standIn(t.text, t.at)
		case t.is("is") && next.is("not"), t.is("not") && next.is("in"):
			t, i = op(t.text+" "+next.text, t.at), i+1
		}
		out = append(out, t)
	}
	return out
}

// comparison respells "is" as "==", and a later link of a chain as "|", which puts the rest in the first link's right operand.
func comparison(t *token, chained bool) *token {
	switch {
	case chained:
		return &token{text: "|", means: t.text, at: t.at}
	case t.is("is", "is not"):
		return &token{text: "==", means: t.text, at: t.at}
	}
	return t
}

// exponentLength counts the tokens of the operand that follows **.
func exponentLength(tokens []*token) int {
	wanted := true
	for i, t := range tokens {
		switch {
		case wanted && t.is("-", "+", "~"):
		case t.is(".", "**"):
			wanted = true
		case t.kind == group, wanted && t.endsOperand():
			wanted = false
		default:
			return i
		}
	}
	return len(tokens)
}

func respellGroup(t *token, isSuffix bool) []*token {
	isGenerator := t.text == "(" && has(t.inner, "for")
	isSet := t.text == "{" && len(t.inner) > 0 && !t.inner[0].is("**") && !has(t.inner, ":")
	if isGenerator && has(t.inner[:find(t.inner, "for")], ",") {
		refuse(t.at, "a generator expression beside other items needs parentheses of its own", "")
	}
	t.inner = respellItems(t.inner, isSuffix && t.text == "(")
	if !isGenerator && !isSet {
		return []*token{t}
	}
	if n := len(t.inner); t.inner[n-1].is(",") {
		t.inner = t.inner[:n-1]
	}
	list := bracket("[", t.at, t.inner...)
	list.closer.at = t.closer.at
	switch {
	case isSet:
		return call(Set, t.at, list)
	case isSuffix:
		t.inner = call(Generator, t.at, list)
		return []*token{t}
	}
	return call(Generator, t.at, list)
}

// concatenate joins adjacent string literals.
func concatenate(literals []*token) []*token {
	if len(literals) == 1 && literals[0].inner == nil {
		return literals
	}
	var parts []*token
	for _, t := range literals {
		if t.inner == nil {
			parts = append(parts, t, op(",", t.at))
		} else {
			parts = append(append(parts, respellItems(t.inner, true)...), op(",", t.at))
		}
	}
	return call(Concat, literals[0].at, slices.Clip(parts)...)
}
