package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// commit is a commit and its tree. The zero value is none.
type commit struct{ id, tree string }

// work is all that has been done on an issue: one commit, and its parent.
type work struct {
	commit
	base commit
}

func (w work) isEmpty() bool { return w.tree == w.base.tree }

// repo does with git's objects and refs what needs no work tree.
type repo struct {
	ws    *workspace.Workspace
	files store.RunFiles
	// tag is the entry of the environment by which a later run knows this one's gits.
	tag     string
	program *git.Program
	sign    bool
	hasLFS  bool
}

func openRepo(ctx context.Context, ws *workspace.Workspace, files store.RunFiles, actor string) (*repo, error) {
	r := &repo{ws: ws, files: files, tag: "CRUMBS_RUN_GIT=" + files.Dir, program: git.Unattended(ws.Root)}
	settings, err := r.program.ReadSettings(ctx)
	if err != nil {
		return nil, err
	}
	r.sign, r.hasLFS = settings.IsOn("commit.gpgsign"), settings.Value("filter.lfs.clean") != ""
	r.program.Setenv(r.tag)
	if _, err := r.git(ctx, "-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"); err != nil {
		email := actor + "@crumbs.invalid"
		r.program.Setenv("GIT_AUTHOR_NAME="+actor, "GIT_AUTHOR_EMAIL="+email, "GIT_COMMITTER_NAME="+actor, "GIT_COMMITTER_EMAIL="+email)
	}
	var major, minor int
	version, err := r.git(ctx, "version")
	if _, _ = fmt.Sscanf(version, "git version %d.%d", &major, &minor); err == nil && major*1000+minor < 2038 {
		err = crumb.Errorf(crumb.Refused, "cr run needs git 2.38 or later, which merges without a work tree; this is %s", version)
	}
	return r, err
}

// gitIn returns what git prints, less the last line ending. It is never cut short: it would leave locks, or work unsaved.
func (r *repo) gitIn(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	var in io.Reader
	if stdin != "" {
		in = strings.NewReader(stdin)
	}
	out, err := r.program.In(dir).Run(context.WithoutCancel(ctx), in, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// git runs in the git directory, which stays where it is whatever the user checks out.
func (r *repo) git(ctx context.Context, args ...string) (string, error) {
	return r.feed(ctx, "", args...)
}

func (r *repo) feed(ctx context.Context, stdin string, args ...string) (string, error) {
	return r.gitIn(ctx, r.ws.GitDir, stdin, slices.Concat([]string{"--git-dir=."}, args)...)
}

// log returns the commits that git log would list.
func (r *repo) log(ctx context.Context, args ...string) (commits []commit, err error) {
	out, err := r.git(ctx, slices.Concat([]string{"rev-list", "--no-commit-header", "--format=%H %T"}, args, []string{"--"})...)
	for line := range strings.Lines(out) {
		id, tree, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits = append(commits, commit{id, tree})
	}
	return commits, err
}

// resolve returns no commit if there is none of that name.
func (r *repo) resolve(ctx context.Context, name string) (commit, error) {
	found, err := r.log(ctx, "--ignore-missing", "-1", name)
	if len(found) == 0 {
		return commit{}, err
	}
	return found[0], err
}

// workAt returns no work if there is no commit of that name.
func (r *repo) workAt(ctx context.Context, name string) (work, error) {
	found, err := r.log(ctx, "--ignore-missing", "--first-parent", "-2", name)
	if len(found) < 2 {
		return work{}, err
	}
	return work{found[0], found[1]}, err
}

// commit makes a commit that no ref leads to. Only one that is to land is signed.
func (r *repo) commit(ctx context.Context, tree, message string, lands bool, parents ...commit) (commit, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	if lands && r.sign {
		args[1] = "-S"
	}
	for _, parent := range parents {
		args = append(args, "-p", parent.id)
	}
	id, err := r.feed(ctx, message+"\n", args...)
	return commit{id, tree}, err
}

// merge returns the tree of two commits merged, and git's words for the conflicts, whose markers are then in it.
func (r *repo) merge(ctx context.Context, ours, theirs commit) (tree, conflicts string, err error) {
	// Git takes .gitattributes, which say how a file is merged, from the folder that it runs in.
	out, err := r.gitIn(ctx, strings.TrimSuffix(r.ws.Root, r.ws.Folder()), "", "--git-dir="+r.ws.GitDir, "merge-tree", "--write-tree", "--name-only", ours.id, theirs.id)
	tree, rest, _ := strings.Cut(out, "\n")
	if !crumb.IsCommit(tree) {
		return "", "", fmt.Errorf("cannot merge: %w", err)
	}
	if err == nil {
		return tree, "", nil
	}
	_, messages, _ := strings.Cut(rest, "\n\n")
	for line := range strings.Lines(messages) {
		if !strings.HasPrefix(line, "Auto-merging ") {
			conflicts += line
		}
	}
	return tree, cmp.Or(strings.TrimSpace(conflicts), "CONFLICT"), nil
}

// apply is merge for the change that some work makes, whether or not its base is among the commits that lead to onto.
func (r *repo) apply(ctx context.Context, w work, onto commit) (tree, conflicts string, err error) {
	switch {
	case w.isEmpty():
		return onto.tree, "", nil
	case w.base.tree == onto.tree:
		return w.tree, "", nil
	}
	ours, err := r.commit(ctx, onto.tree, "The branch", false, w.base)
	if err != nil {
		return "", "", err
	}
	return r.merge(ctx, ours, w.commit)
}

// keep points the ref at its work.
func (r *repo) keep(ctx context.Context, uid string, w work) error {
	if err := r.files.NoteWork(uid, true); err != nil {
		return err
	}
	_, err := r.git(ctx, "update-ref", store.WorkRef(uid), w.id)
	return err
}

// drop removes the ref of work that has landed, or has come to nothing. If it stays, it is only untidy.
func (r *repo) drop(ctx context.Context, uid string) {
	if !r.files.HasWork(uid) {
		return
	}
	if _, err := r.git(ctx, "update-ref", "-d", store.WorkRef(uid)); err == nil {
		_ = r.files.NoteWork(uid, false)
	}
}

func short(id string) string { return id[:min(len(id), 12)] }
