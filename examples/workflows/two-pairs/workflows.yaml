workflows:
  task:
    - phase: test
      prompt: prompts/test.md
    - phase: test-review
      reviews: test
      prompt: prompts/test-review.md
      max_attempts: 2
    - phase: code
    - phase: code-review
      reviews: code
