package event

import (
	"cmp"
	"reflect"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Text holds the fields of an issue that are decoded only on demand.
type Text struct {
	Description        *string  `json:"description"`
	UserStory          *string  `json:"user_story"`
	AcceptanceCriteria []string `json:"acceptance_criteria"`
	Deliverables       []string `json:"deliverables"`
	Design             *string  `json:"design"`
	Notes              *string  `json:"notes"`
	TestSpec           *string  `json:"test_spec"`
	FeatureSpec        *string  `json:"feature_spec"`
	AcceptanceDoc      *string  `json:"acceptance_doc"`
	PlanningContext    *string  `json:"planning_context"`
	EpicBranch         *string  `json:"epic_branch"`
	ExternalRef        *string  `json:"external_ref"`
	Verify             *string  `json:"verify"`
}

// Apply sets the fields that the line carries and clears those that it has as null.
func (t *Text) Apply(l *Line) {
	decodeBody(l.Raw, t)
	if !strings.Contains(l.Raw, "notes_append") {
		return
	}
	var more struct {
		Notes string `json:"notes_append"`
	}
	decodeBody(l.Raw, &more)
	if more.Notes != "" && t.Notes != nil && *t.Notes != "" {
		t.Notes = new(*t.Notes + "\n" + more.Notes)
	} else if more.Notes != "" {
		t.Notes = &more.Notes
	}
}

// Each visits the fields by their keys. A list is given one item a line.
func (t *Text) Each(visit func(key, text string)) {
	for field, value := range reflect.ValueOf(t).Elem().Fields() {
		switch v := value.Interface().(type) {
		case *string:
			visit(field.Tag.Get("json"), crumb.ValueOf(v))
		case []string:
			visit(field.Tag.Get("json"), strings.Join(v, "\n"))
		}
	}
}

// ApplyImport takes the fields in which an import differs from the one before it.
func (t *Text) ApplyImport(prev, next *Text) {
	into, before, after := reflect.ValueOf(t).Elem(), reflect.ValueOf(prev).Elem(), reflect.ValueOf(next).Elem()
	for i := range into.NumField() {
		if !reflect.DeepEqual(before.Field(i).Interface(), after.Field(i).Interface()) {
			into.Field(i).Set(after.Field(i))
		}
	}
}

// Body is what any line says beyond its head and its Text.
type Body struct {
	Actor  string `json:"actor"`
	Author string `json:"author"`
	// Call is the digest of the call that began a write with this line.
	Call   string `json:"request"`
	Txn    string `json:"txn"`
	Undoes string `json:"undoes"`
	// Text is that of a comment.
	Text string `json:"text"`
	crumb.GateRun
	Stuck    string    `json:"stuck"`
	Reason   string    `json:"reason"`
	Conflict bool      `json:"conflict"`
	Metadata codec.Raw `json:"metadata"`
	Payload  codec.Raw `json:"payload"`
	Extra    codec.Raw `json:"extra"`

	UpdatedAt string `json:"updated_at"`
	CreatedAt string `json:"created_at"`
	Timestamp string `json:"timestamp"`
	// At is the line's true time, which its Order need not be.
	At time.Time `json:"-"`
}

// Body decodes the rest of the line.
func (l *Line) Body() Body {
	var b Body
	decodeBody(l.Raw, &b)
	at, _ := ParseTime(cmp.Or(b.Timestamp, b.UpdatedAt, b.CreatedAt)) // checked when the line was loaded
	b.Actor, b.At = cmp.Or(b.Actor, b.Author), at.Std()
	return b
}

// Review decodes the payload of a review.
func (l *Line) Review() crumb.ServePayload {
	var record struct {
		Payload crumb.ServePayload `json:"payload"`
	}
	// Another program's payload is served as far as it fits; phase history shows it whole.
	_ = codec.UnmarshalString(l.Raw, &record)
	review := record.Payload
	review.Verdict = l.Verdict()
	if review.Issues == nil {
		review.Issues = []crumb.ReviewIssue{}
	}
	for i := range review.Issues {
		review.Issues[i].Severity = strings.ToLower(review.Issues[i].Severity)
	}
	return review
}

// decodeBody decodes a line that is known to be a JSON object. Its text was
// not looked at when it was loaded, so this must not fail: a lone value stands
// for a list of one, and any other value where text belongs is read as text.
func decodeBody(raw string, into any) {
	if codec.UnmarshalString(raw, into) == nil {
		return
	}
	var values map[string]codec.Raw
	_ = codec.UnmarshalString(raw, &values)
	for field, value := range reflect.ValueOf(into).Elem().Fields() {
		data := values[field.Tag.Get("json")]
		if len(data) == 0 || string(data) == "null" {
			continue
		}
		switch target := value.Addr().Interface().(type) {
		case *string:
			*target = asText(data)
		case **string:
			*target = new(asText(data))
		case *[]string:
			var items []codec.Raw
			if codec.Unmarshal(data, &items) != nil {
				items = []codec.Raw{data}
			}
			*target = nil
			for _, item := range items {
				if text := asText(item); text != "" {
					*target = append(*target, text)
				}
			}
		}
	}
}

func asText(data []byte) (text string) {
	if codec.Unmarshal(data, &text) != nil {
		return string(data)
	}
	return text
}

// Op names the write that the line, which has this body, is part of. Scripts may count their event ids from 1, so those would not do.
func (l *Line) Op(b *Body) string { return HashEventID("op", cmp.Or(b.Txn, l.Key()))[:10] }
