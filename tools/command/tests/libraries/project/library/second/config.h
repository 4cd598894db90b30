#define CONFIG 2
