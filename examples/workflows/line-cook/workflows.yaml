workflows:
  task:
    - phase: cook
    - phase: serve
      reviews: cook
    - phase: tidy
  feature:
    - phase: plate
  epic:
    - phase: close-service
