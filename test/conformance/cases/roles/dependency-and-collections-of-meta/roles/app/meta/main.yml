collections: [acme.tools]
dependencies: [base]
